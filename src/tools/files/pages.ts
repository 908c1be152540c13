import { invalid } from '../../domain/errors';
import { head, plural } from '../../domain/text';

export const PAGE_LENGTH = 8000;

function splitPages(text: string): string[] {
  const pages: string[] = [];
  for (let rest = text; rest !== ''; ) {
    const full = head(rest, PAGE_LENGTH);
    const lineEnd = full.lastIndexOf('\n') + 1;
    const page = rest.length > PAGE_LENGTH && lineEnd > PAGE_LENGTH / 2 ? full.slice(0, lineEnd) : full;
    pages.push(page);
    rest = rest.slice(page.length);
  }
  return pages;
}

/** One page of a text, and how to get the next. `wrap` gets the page without that note. */
export function textPage(text: string, number = 1, wrap = (page: string): string => page): string {
  const pages = text === '' ? ['(empty)'] : splitPages(text);
  const page = pages[number - 1];
  if (page === undefined)
    throw invalid(`There is no page ${number}: the text has ${plural(pages.length, 'page')}, counted from 1.`);
  if (pages.length === 1) return wrap(page);
  const next = number < pages.length ? ` Call again with page=${number + 1} for more.` : '';
  return `${wrap(page)}\n[Page ${number} of ${pages.length}.${next}]`;
}
