// A tool that looks up the weather at Open-Meteo, and a card that shows its last forecast.
import { BelfryError, definePlugin, z } from 'belfry/plugin';

async function get(address, query, signal) {
  const response = await fetch(`${address}?${new URLSearchParams(query)}`, { signal });
  if (!response.ok) throw new Error(`The weather service answered with HTTP ${response.status}.`);
  return response.json();
}

export default definePlugin({
  settings: z.object({
    // Open-Meteo has a host for each of its two APIs. A server of your own has both.
    base_url: z.url().optional(),
  }),

  tools: {
    weather: {
      label: 'Looking up the weather',
      description: 'The forecast for a place, in °C, for three days.',
      effects: ['reads-outside'],
      args: z.object({ place: z.string().min(1).max(100) }),
      async run({ place }, { settings, storage, signal }) {
        const at = (host, path) => (settings.base_url?.replace(/\/$/, '') ?? `https://${host}.open-meteo.com`) + path;
        const [found] = (await get(at('geocoding-api', '/v1/search'), { name: place, count: 1 }, signal)).results ?? [];
        if (!found) throw new BelfryError('not_found', `There is no place "${place}". Try the nearest town.`);

        const { name, latitude, longitude } = found;
        const wanted = 'temperature_2m_min,temperature_2m_max,precipitation_probability_max';
        const query = { latitude, longitude, daily: wanted, forecast_days: 3, timezone: 'auto' };
        const { daily } = await get(at('api', '/v1/forecast'), query, signal);
        const days = daily.time.map((date, index) => ({
          date,
          low: daily.temperature_2m_min[index],
          high: daily.temperature_2m_max[index],
          rain_percent: daily.precipitation_probability_max[index],
        }));
        const forecast = { place: name, days };
        await storage.set('last', forecast);
        return forecast;
      },
    },
  },

  routes: {
    'GET /forecast': { scope: 'read', run: async (_request, { storage }) => (await storage.get('last')) ?? null },
  },

  app: './app.js',
});
