// RSS, Atom, JSON Feed and iCalendar, all as one kind of list.
import { strict } from 'chrono-node/en';
import type * as library from 'feedsmith';
import { comingEvents } from '../calendar/coming-events';
import { looksLikeCalendar } from '../calendar/entries';
import { textOfHtml } from '../markup';
import { excerpt, head } from '../text';
import { type Clock, formatInstant } from '../time/zone';
import { type Feed, type FeedItem, SUMMARY_LENGTH } from './items';

const MAX_ITEMS = 500;
const MARKUP_READ = 4000;
const MAX_LINK_LENGTH = 1000;
/** Enough to get past a style sheet's address and a comment. */
const OPENING = 4000;

/** An item as its format has it. */
interface Written {
  id?: string;
  title?: string;
  link?: string;
  date?: string;
  html?: string;
  text?: string;
}

/** By its content, since servers give feeds all sorts of types. */
export function looksLikeFeed(text: string): boolean {
  const opening = text.slice(0, OPENING).trimStart();
  if (opening.startsWith('{')) return /"https?:\\?\/\\?\/jsonfeed\.org\\?\/version/.test(text);
  const root = opening.startsWith('<') && /<([\w:]+)[\s>]/.exec(opening.replace(/<!--.*?-->/gs, ''))?.[1];
  return root ? /^(?:rss|(?:\w+:)?feed|rdf:RDF)$/i.test(root) : looksLikeCalendar(opening);
}

/** Throws if the text is no feed after all. */
export function readFeed(text: string, url: string, clock: Clock): Feed {
  const { title, items } = looksLikeCalendar(text) ? comingEvents(text, url, clock) : readNews(text, url, clock);
  const bounded = items.slice(0, MAX_ITEMS).map(({ id, title, when, link, summary }) => ({
    id,
    title: excerpt(title, SUMMARY_LENGTH),
    when,
    link,
    summary: excerpt(summary, SUMMARY_LENGTH),
  }));
  return { title, items: bounded };
}

function readNews(text: string, url: string, { zone }: Clock): Feed {
  const { parseFeed }: typeof library = require('feedsmith');
  const [title = url, written] = contentsOf(parseFeed(upToLastItem(text.trim())));
  const dated = written.map((item) => ({ ...item, ms: timeOf(item.date) }));
  if (dated.every(({ ms }) => ms)) dated.sort((a, b) => b.ms - a.ms);
  const newest = dated.slice(0, MAX_ITEMS);
  const items = newest.map(({ id, title, link = '', ms, html = '', text }): FeedItem => {
    const summary = text ?? textOfHtml(head(html, MARKUP_READ));
    const address = link && URL.canParse(link, url) ? new URL(link, url).href : '';
    // Some feeds give all their items one id.
    const isOwnId = id && newest.filter((other) => other.id === id).length === 1;
    return {
      id: isOwnId ? id : [id, link, title ?? summary].join(' '),
      title: title ? withoutEntities(title) : summary || '(no title)',
      when: ms ? formatInstant(ms, zone) : '',
      link: address.length <= MAX_LINK_LENGTH ? address : '',
      summary: title ? summary : '',
    };
  });
  return { title: withoutEntities(title), items };
}

/** Feeds name zones that RFC 822 does not have, such as CEST. */
const timeOf = (date = ''): number => Date.parse(date) || Number(strict.parseDate(head(date, 100)));

/** A long feed is cut off as it is fetched. The library does without the tags that would close it. */
function upToLastItem(text: string): string {
  const end = Math.max(
    ...['</item>', '</entry>'].map((tag) => (text.includes(tag) ? text.lastIndexOf(tag) + tag.length : 0)),
  );
  return end > 0 && text.startsWith('<') && !text.endsWith('>') ? text.slice(0, end) : text;
}

/** Many feeds escape their titles twice. A "<" in one is still text. */
const withoutEntities = (title: string): string =>
  /&#?\w+;/.test(title) ? textOfHtml(head(title, MARKUP_READ).replaceAll('<', '&lt;')) : title;

function contentsOf({ format, feed }: library.AnyFeed): [title: string | undefined, items: Written[]] {
  switch (format) {
    case 'rss': {
      const items = (feed.items ?? []).map(({ guid, title, link, enclosures, pubDate, dc, description, content }) => ({
        id: guid?.value,
        title,
        link:
          link ?? (guid?.value?.startsWith('http') && guid.isPermaLink !== false ? guid.value : enclosures?.[0]?.url),
        date: pubDate ?? dc?.dates?.[0],
        html: description ?? content?.encoded,
      }));
      return [feed.title, items];
    }
    case 'rdf': {
      const items = (feed.items ?? []).map(({ rdf, title, link, dc, description }) => ({
        id: rdf?.about,
        title,
        link,
        date: dc?.dates?.[0],
        html: description,
      }));
      return [feed.title, items];
    }
    case 'atom': {
      const items = (feed.entries ?? []).map(({ id, title, links, published, updated, summary, content }) => ({
        id,
        title: atomText(title),
        link: links?.find(({ rel = 'alternate' }) => rel === 'alternate')?.href,
        date: published ?? updated,
        [/html/.test((summary ?? content)?.type ?? '') ? 'html' : 'text']: (summary ?? content)?.value,
      }));
      return [atomText(feed.title), items];
    }
    case 'json': {
      const items = (feed.items ?? []).map((item) => ({
        id: item.id,
        title: item.title,
        link: item.url ?? item.external_url,
        date: item.date_published ?? item.date_modified,
        text: item.summary ?? item.content_text,
        html: item.content_html,
      }));
      return [feed.title, items];
    }
  }
}

const atomText = ({ value, type = '' }: { value?: string; type?: string } = {}): string | undefined =>
  value && /html/.test(type) ? textOfHtml(head(value, MARKUP_READ)) : value;
