// Files that come from the app, and those that it fetches.

import { randomUUID } from 'node:crypto';
import { resolve } from 'node:path';
import type { Upload } from '../../domain/chats/message';
import type { MediaPart } from '../../domain/chats/parts';
import { invalid, notFound } from '../../domain/errors';
import { excerpt } from '../../domain/text';
import { readBytes } from '../../lib/files/disk';
import { isInside, realPath } from '../../lib/files/paths';
import { filesOf } from '../../store/chats/messages';
import type { Core } from '../core';

/** No channel's own ids start like this. */
const UPLOAD = 'upload:';
const MAX_FETCHED_BYTES = 50_000_000;

export const isUpload = (remoteId = ''): boolean => remoteId.startsWith(UPLOAD);

export async function addUpload({ store }: Core, name: string, bytes: Buffer): Promise<Upload> {
  if (bytes.length === 0) throw invalid(`${excerpt(name)} is empty. Choose another file.`);
  const id = UPLOAD + randomUUID();
  await store.uploads.add(id, name, bytes);
  return { id, name };
}

const gone = (): Error => invalid('A file is no longer there to be sent. Attach it again.');

export async function partOfUpload({ store }: Core, id: string): Promise<MediaPart> {
  const name = await store.uploads.nameOf(id);
  if (name === undefined) throw gone();
  return { kind: 'file', name, remote_id: id };
}

export async function readUpload({ store }: Core, id: string): Promise<Buffer> {
  const upload = await store.uploads.find(id);
  if (!upload) throw gone();
  return Buffer.from(upload.data, 'base64');
}

/** As it is now. It must still lie in the workspace, whatever a command has made of its path since. */
export async function readAttachment(
  { store, config }: Core,
  message: string,
  number: number,
): Promise<{ name: string; bytes: Buffer }> {
  const { name, path } =
    ((await store.messages.has(message)) && filesOf(await store.messages.get(message))[number - 1]) || {};
  const workspace = realPath(config.home.workspace);
  const real = path && realPath(resolve(workspace, path));
  const bytes = real && isInside(workspace, real) && (await readBytes(real, MAX_FETCHED_BYTES).catch(() => undefined));
  if (!name || !bytes) throw notFound('That file is not in the workspace, or no longer.');
  return { name, bytes };
}
