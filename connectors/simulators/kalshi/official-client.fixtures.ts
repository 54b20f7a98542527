// A program of its own, because Kalshi's client signs every axios request of the process that loads it.
import { Configuration, MarketApi, OrdersApi } from 'kalshi-typescript';

const { url, keyId, privateKey, order } = JSON.parse(process.argv[2]);
const configuration = new Configuration({ basePath: url, apiKey: keyId, privateKeyPem: privateKey });
const orders = new OrdersApi(configuration);

const { data: book } = await new MarketApi(configuration).getMarketOrderbook(order.ticker);
const { data: placed } = await orders.createOrderV2(order);
const { data: resting } = await orders.getOrder(placed.order_id);
const { data: cancelled } = await orders.cancelOrderV2(placed.order_id, 0, undefined, order.ticker);
process.stdout.write(JSON.stringify({ book, placed, resting, cancelled }));
