import type { ChatInfo } from '@belfry/domain/chats/chat';
import type { Message } from '@belfry/domain/chats/message';
import { useInfiniteQuery } from '@tanstack/react-query';
import { LoaderCircle, MessageSquare, RotateCw, ShieldQuestion, Wrench } from 'lucide-react';
import { Fragment, type ReactNode, useEffect, useState } from 'react';
import { api, attachmentUrl, newKey, upload } from '../../data/api';
import { useOpenPrompts } from '../../data/shared';
import { useValue, value } from '../../data/value';
import { ToolViews } from '../../plugins/places';
import { lookUp, t } from '../../strings';
import { fromServer } from '../../strings/from-server';
import { Action, Button } from '../../ui/buttons';
import { Markdown } from '../../ui/markdown';
import { Empty, Loaded } from '../../ui/states';
import { Bubble, shownText } from './bubble';
import { Composer } from './composer';
import { type LiveTurn, textOf, useLiveTurn } from './live-turn';

const words = t.chat;

const isVisible = value(!document.hidden);
document.addEventListener('visibilitychange', () => isVisible.set(!document.hidden));

export function Conversation({ info: { chat, busy, sub_agents, agent_calls } }: { info: ChatInfo }): ReactNode {
  const history = useInfiniteQuery({
    queryKey: ['messages', chat],
    meta: { follows: ['message', 'prompt'] },
    queryFn: ({ pageParam }) => api.chats.messages(chat, { limit: 50, cursor: pageParam }),
    initialPageParam: undefined as string | undefined,
    getNextPageParam: ({ next_cursor }) => next_cursor,
    select: ({ pages }) => pages.flatMap(({ items }) => items).reverse(),
    // What is unread is settled by the first load, so that must be a fresh one.
    gcTime: 0,
  });
  const turn = useLiveTurn(chat);
  const isAnswered = history.data?.some(({ id }) => id === turn?.reply);
  const live = isAnswered ? undefined : turn;
  const isBusy = turn ? !turn.ended : busy;
  // A task's or a sub-agent's approval stays open whatever is typed.
  const ownApproval = useOpenPrompts().data?.some(
    (prompt) => prompt.chat === chat && prompt.kind === 'approval' && !prompt.asked_by,
  );
  const isAsking = isBusy && Boolean(ownApproval);

  return (
    <section className="card conversation" aria-label={words.conversation}>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it */}
      <div className="scroller" role="log" aria-label={words.messages} tabIndex={0}>
        <div className="messages">
          {history.hasNextPage && <Button small label={words.earlier} onPress={() => void history.fetchNextPage()} />}
          <Loaded data={history}>{(messages) => <Messages chat={chat} messages={messages} />}</Loaded>
          {(textOf(live) || isBusy) && <Working turn={live} isAsking={isAsking} />}
          {sub_agents > 0 && (
            <p className="activity">
              <LoaderCircle className="spin" />
              {t.subAgents.atWork(sub_agents)}
            </p>
          )}
          {agent_calls.map(({ id, agent, trouble }) => (
            <p key={id} className="activity">
              <LoaderCircle className="spin" />
              {t.agents.waitingFor(agent)} {trouble && fromServer(trouble)}
            </p>
          ))}
        </div>
      </div>
      <Composer chat={chat} isBusy={isBusy || sub_agents + agent_calls.length > 0} isAsking={isAsking} />
    </section>
  );
}

function Messages({ chat, messages }: { chat: string; messages: Message[] }): ReactNode {
  const visible = useValue(isVisible);
  const unread = messages.filter(({ read }) => !read).map(({ id }) => id);
  const [firstMissed, setFirstMissed] = useState(unread[0]);
  if (!visible && unread[0] && unread[0] !== firstMissed) setFirstMissed(unread[0]);

  const toMark = unread.slice(-500).join(' ');
  useEffect(() => {
    if (visible && toMark) api.chats.markRead(chat, toMark.split(' ')).catch(() => {});
  }, [chat, toMark, visible]);

  if (messages.length === 0) return <Empty icon={MessageSquare} title={words.empty} text={words.emptyHint} />;
  const last = messages.at(-1);
  const failed = last?.kind === 'alert' && messages.find(({ id, kind }) => id === last.reply_to && kind === 'message');
  // A turn that waited for a command has replied twice.
  const lastReplies = new Map(messages.filter(({ kind }) => kind === 'reply').map((each) => [each.reply_to, each]));
  return messages.map((message) => (
    <Fragment key={message.id}>
      {message.id === firstMissed && <p className="divider">{words.whileAway}</p>}
      {message.reply_to && lastReplies.get(message.reply_to) === message && <ToolViews of={message.reply_to} />}
      <Bubble message={message} />
      {message === last && failed && (
        <div className="row">
          <Action small label={t.common.retry} icon={RotateCw} run={() => sendAgain(failed)} />
        </div>
      )}
    </Fragment>
  ));
}

async function sendAgain(message: Message): Promise<unknown> {
  const { id, chat, attachments } = message;
  const files = attachments.map(async (name, index) => {
    const response = await fetch(attachmentUrl(id, index));
    if (!response.ok) throw new Error(words.fileGone(name));
    return (await upload(new File([await response.blob()], name))).id;
  });
  const again = { text: shownText(message) || undefined, files: await Promise.all(files) };
  return api.chats.sendWith(chat, again, { idempotencyKey: newKey() });
}

function Working({ turn, isAsking }: { turn?: LiveTurn; isAsking: boolean }): ReactNode {
  const text = textOf(turn);
  if (isAsking)
    return (
      <p className="activity">
        <ShieldQuestion />
        {words.waitsForYou}
      </p>
    );
  return (
    <div className="message assistant" aria-busy="true">
      {turn?.tools.map(({ name, label, detail }, index) => (
        <p key={index} className="activity">
          <Wrench />
          <strong className="nowrap">{lookUp(t.tools, name, label)}</strong>
          <span className="clip">{detail}</span>
        </p>
      ))}
      {text ? (
        <Markdown text={text} />
      ) : (
        <p className="activity">
          <LoaderCircle className="spin" />
          {words.working}
        </p>
      )}
    </div>
  );
}
