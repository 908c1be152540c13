import { paint } from '../output';

const INLINE = /(?<!`)(`+)(?!`)(.+?)\1|\\([!-/:-@[-`{-~])|\*\*(\S(?:.*?\S)?)\*\*/g;
/** Marks that are never closed take quadratic time, so a longer line is shown as it is. */
const MAX_STYLED_LENGTH = 2000;

const isFence = (line: string): boolean => /^\s*(```|~~~)/.test(line);

/** One line of Markdown outside a code block. Most marks read well as they are, so only a few are styled. */
function styleLine(line: string): string {
  if (line.length > MAX_STYLED_LENGTH) return line;
  const heading = /^#{1,6} (.*)/.exec(line)?.[1];
  if (heading) return paint(styleLine(heading), 'bold');
  return line.replace(INLINE, (whole: string, _ticks, code?: string, escaped?: string, bold?: string) => {
    if (code) return paint(whole, 'cyan');
    return escaped ?? paint(styleLine(bold ?? ''), 'bold');
  });
}

/** Styles the lines of one text in their order, and leaves its code blocks as they are. */
export class LineStyler {
  inCode = false;

  style(line: string): string {
    if (isFence(line)) this.inCode = !this.inCode;
    return this.inCode || isFence(line) ? line : styleLine(line);
  }
}

export function styleMarkdown(text: string): string {
  const styler = new LineStyler();
  const lines = text.split('\n').map((line) => styler.style(line));
  return lines.join('\n');
}
