// Words that are nearly those of a time. Belfry asks about them, and never corrects one.
import leven from 'leven';

const TIME_WORDS = `monday tuesday wednesday thursday friday saturday sunday january february april august september
  october november december today tomorrow tonight morning afternoon evening midnight minutes hours weekday weekend
  daily weekly monthly every until except starting`.split(/\s+/);

/** They are one slip away, and more likely meant as they are. */
const REAL_WORDS =
  /^(?:sundry|sundae|toddy|toady|mourning|moaning|mooring|moving|mornay|eventing|minuets|dairy|daisy|dally|weakly|ever|evert|emery|house|horse|horns|hoers|houses|honours|augur|apron|weekends?|weekdays?|weakened|expect|excerpt|unit|staring|stating|startling)$/;

const isSwap = (one: string, other: string): boolean =>
  one.length === other.length && leven(one, other) === 2 && [...one].sort().join() === [...other].sort().join();

/** The word of a time that this one is likely a slip for. */
function meantBy(written: string): string | undefined {
  const word = written.toLowerCase();
  if (word.length < 4 || word.length > 12 || REAL_WORDS.test(word)) return undefined;
  if (TIME_WORDS.some((each) => word === each || word === `${each}s` || `${word}s` === each)) return undefined;
  return TIME_WORDS.find((each) => {
    const isDay = each.length > 5 && /da[yi]$|dy$|dya$/.test(word) && each.endsWith('day');
    const slips = (each.length > 7 && each !== 'starting') || isDay ? 2 : 1;
    if (word[0] !== each[0]) return each.length > 5 && leven(word, each) === 1;
    return leven(word, each) <= slips || isSwap(word, each);
  });
}

export function misspeltIn(text: string): { word: string; meant: string } | undefined {
  for (const word of text.match(/\p{L}+/gu) ?? []) {
    const meant = meantBy(word);
    if (meant) return { word, meant };
  }
  return undefined;
}

/** Spelt right or not. */
export const hasTimeWord = (text: string): boolean =>
  (
    text
      .slice(0, 1000)
      .toLowerCase()
      .match(/\p{L}+/gu) ?? []
  ).some(
    (word) =>
      TIME_WORDS.includes(word.replace(/(?<=day)s$/, '')) ||
      /^(?:next|noon|night|mon|tues?|wed|thu|thurs?|fri|tmrw?)$/.test(word) ||
      meantBy(word),
  );
