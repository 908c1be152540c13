// What a plugin's browser module is handed, and what it gives back. Every later release keeps all of it.
// The app is made with React, but these types do not say so: a plugin's author need not install it.

/** What `h` makes, or text. Null, undefined and false show nothing. */
export type Shown = object | string | number | boolean | null | undefined;

export type View<Props = object> = (props: Props) => Shown;

interface Holding {
  children?: Shown;
}

export interface Data<T> {
  /** Undefined until the first answer. */
  data: T | undefined;
  error: Error | null;
}

export interface AppComponents {
  /** Waits for `onPress`, shows what it throws, and then has every `useData` fetch again. */
  Button: View<{ label: string; onPress(): unknown; primary?: boolean }>;
  Callout: View<Holding & { tone?: 'info' | 'warn' | 'bad' }>;
  Card: View<Holding & { title: string }>;
  /** Labelled values. */
  Facts: View<{ facts: [label: string, value: Shown][] }>;
  /** A form with one button, which treats `onSubmit` as `Button` does `onPress`. */
  Form: View<Holding & { label: string; onSubmit(): unknown }>;
  /** A placeholder, the error, or what `show` makes of the data. */
  Loaded: <T>(props: { from: Data<T>; show(data: T): Shown }) => Shown;
  Markdown: View<{ text: string }>;
  Row: View<Holding>;
  TextInput: View<{ label: string; value: string; onChange(value: string): void }>;
}

export interface AppKit {
  /** Makes an element of a tag or a view. Its props are React's, such as `onClick`, `key` and `style`. */
  h(tag: string, props?: object | null, ...children: Shown[]): Shown;
  h<Props>(view: View<Props>, props?: (Props & { key?: string | number }) | null, ...children: Shown[]): Shown;
  ui: AppComponents;
  /** Of the app, such as `en` or `de`. */
  language: string;
  /** Calls one of the plugin's own routes, such as `/cities`, with JSON both ways. Throws the reason of a refusal. */
  request<T = unknown>(method: 'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE', path: string, body?: unknown): Promise<T>;
  /** In a view: the answer to a GET of one of its routes, which is fetched again each minute. */
  useData<T = unknown>(path: string): Data<T>;
  useState<T>(initial: T): [value: T, set: (value: T) => void];
  useEffect(effect: () => undefined | (() => void), changesWith: unknown[]): void;
}

export interface ToolViewProps {
  /** What the model called it with. */
  args: Record<string, unknown>;
  /** The object, list or text that the tool gave. One that was too long for the model comes as shortened text. */
  result: unknown;
}

export interface AppParts {
  /** At /plugins/<name>, with an entry in the navigation. */
  page?: { title: string; view: View };
  /** On Upcoming. */
  card?: { title: string; view: View };
  /** By the name of the tool. */
  tools?: Record<string, View<ToolViewProps>>;
}

/** The default export of the browser module. It is called once, when the app opens. */
export type AppPlugin = (kit: AppKit) => AppParts;
