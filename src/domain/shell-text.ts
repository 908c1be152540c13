/** One word to a shell, whatever it holds. */
export const quoted = (text: string): string => `'${text.replaceAll("'", `'\\''`)}'`;

/** Lower-case letters, digits and single hyphens: fit for a skill or a file. Empty if nothing is left. */
export const slugOf = (text: string, length = 64): string =>
  text
    .normalize('NFKD')
    .replace(/\p{M}/gu, '')
    .toLowerCase()
    .replace(/[^a-z0-9]+/g, '-')
    .replace(/^-/, '')
    .slice(0, length)
    .replace(/-$/, '');

/** A job's name as one word of a command that can be pasted. */
export const shellWord = (name: string): string => (/^\w[\w.:-]*$/.test(name) ? name : quoted(name));
