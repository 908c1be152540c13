import type { Provider } from '../domain/models/model';

interface ProviderDefaults {
  base_url?: string;
  api_key_env?: string;
  needs_key: boolean;
}

const hosted = (base_url: string, api_key_env: string): ProviderDefaults => ({
  base_url,
  api_key_env,
  needs_key: true,
});
const local = (port: number): ProviderDefaults => ({ base_url: `http://127.0.0.1:${port}/v1`, needs_key: false });

export const PROVIDER_DEFAULTS: Record<Provider, ProviderDefaults> = {
  openai: hosted('https://api.openai.com/v1', 'OPENAI_API_KEY'),
  openrouter: hosted('https://openrouter.ai/api/v1', 'OPENROUTER_API_KEY'),
  anthropic: hosted('https://api.anthropic.com/v1', 'ANTHROPIC_API_KEY'),
  gemini: hosted('https://generativelanguage.googleapis.com/v1beta/openai', 'GEMINI_API_KEY'),
  deepseek: hosted('https://api.deepseek.com/v1', 'DEEPSEEK_API_KEY'),
  ollama: { ...local(11434), api_key_env: 'OLLAMA_API_KEY' },
  llamacpp: local(8080),
  lmstudio: local(1234),
  vllm: local(8000),
  actual: hosted('https://api.actual.inc/v1', 'ACTUAL_API_KEY'),
  custom: { needs_key: false },
};
