import { readFields, type Fields } from '../../frames/fields.ts';
import type { VenueListener } from '../../venue/connection.ts';
import type { Subscriber } from '../api/socket.ts';
import { readFill, readOrder, subaccountOf } from './records.ts';
import type { Reporter } from './reporter.ts';

/** The private channels have no sequence and no replay, so any doubt is answered by a backfill. */
export function accountSubscriber(
  subaccount: number,
  reporter: Reporter,
  listener: VenueListener,
): Subscriber {
  const onFrame = ({ type, msg }: Fields): void => {
    if (type !== 'fill' && type !== 'user_order') return;
    const row = readFields('msg', msg);
    const named = subaccountOf(row);
    if (named === undefined && subaccount !== 0) return listener.onReconnect();
    if ((named ?? 0) !== subaccount) return;
    if (type === 'fill') reporter.fill(readFill(row));
    else reporter.order(readOrder(row));
  };
  return {
    subscriptions: () => [{ channels: ['fill', 'user_orders'] }],
    onSubscribed: () => listener.onReconnect(),
    onFrame,
    onUnreadable: () => listener.onReconnect(),
  };
}
