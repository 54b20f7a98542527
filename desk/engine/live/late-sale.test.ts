import { expect, test } from 'vitest';
import { expectSoundRecords, expectStatus, order, trade } from '#testing/desk.ts';
import { useInstance } from '#testing/instance.ts';
import { expectAgreement, openLiveDesk, startVenue } from '#testing/venues.ts';

const vigil = useInstance(() => ({ VIGIL_LOG_LEVEL: 'error' }));

test.each([false, true])(
  'shares whose sale confirms after their market has settled are not also paid out (restart: %s)',
  async (restarts) => {
    const at = await startVenue('polymarket');
    const company = await openLiveDesk(vigil, at);
    await trade(company, order(at.market, 100));
    at.control.setConditions({ confirmMs: 600_000 });
    const { orderId } = await company.post(
      '/proposals',
      order(at.market, 6, { side: 'sell', price: '0.48' }),
    );
    await company.find('/fills', ({ status }) => status === 'provisional');
    at.control.settle(at.market, '1');
    await company.find('/settlements');

    const confirm = async () => at.control.setConditions({ confirmMs: 1 });
    await (restarts ? vigil.restart(confirm) : confirm());
    await expectStatus(company, `/orders/${orderId}`, 'filled');
    at.control.redeem();
    await expectAgreement(company, at);
    expect(await company.list('/tickets')).toEqual([]);
    await expectSoundRecords(company);
  },
  60_000,
);
