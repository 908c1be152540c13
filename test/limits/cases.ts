// Input that is past each limit in docs/security.md, for `npm run limits`. They run in this order.
import { REQUESTS } from './requests';
import { TOOLS } from './tools';
import { WORK } from './work';

export const CASES = [...REQUESTS, ...TOOLS, ...WORK];
