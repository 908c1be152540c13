import { amount, type Score, times } from './targets';

const WIDTH = 760;
const TOP = 52;
const ROW = 50;
const BARS = { left: 220, width: 370, height: 14 };
const COLOURS = { own: '#0f766e', peer: '#a8b0ba', text: '#1f2328' };

const text = (x: number, y: number, words: string, style = ''): string =>
  `<text x="${x}" y="${y}"${style}>${words}</text>`;

function bar(x: number, y: number, width: number, colour: string, label: string): string {
  const rect = `<rect x="${x}" y="${y}" width="${width}" height="${BARS.height}" rx="2" fill="${colour}"/>`;
  return rect + text(x + width + 6, y + 12, label);
}

function row({ name, unit, ...score }: Score, index: number): string {
  const [own, peer, ratio] = [score.own.median, score.peer.median, score.ratio.median];
  const y = TOP + index * ROW;
  const widthOf = (value: number): number => Math.max(2, Math.round((BARS.width * value) / Math.max(own, peer)));
  return [
    text(16, y + 21, name),
    bar(BARS.left, y, widthOf(own), COLOURS.own, amount(own, unit)),
    bar(BARS.left, y + 18, widthOf(peer), COLOURS.peer, amount(peer, unit)),
    text(WIDTH - 16, y + 21, times(ratio), ' text-anchor="end" font-weight="bold"'),
  ].join('\n');
}

/** A pair of bars for each measure, each pair on a scale of its own. */
export function chartOf(scores: Score[]): string {
  const height = TOP + scores.length * ROW;
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${WIDTH} ${height}" font-family="sans-serif" font-size="13" fill="${COLOURS.text}">`,
    '<title>Belfry and OpenClaw. Shorter is better.</title>',
    `<rect width="${WIDTH}" height="${height}" rx="6" fill="#fff"/>`,
    text(16, 28, 'Shorter is better', ' font-weight="bold"'),
    bar(BARS.left, 16, BARS.height, COLOURS.own, 'Belfry'),
    bar(BARS.left + 90, 16, BARS.height, COLOURS.peer, 'OpenClaw'),
    ...scores.map(row),
    '</svg>\n',
  ].join('\n');
}
