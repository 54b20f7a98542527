const ring = 'M21 12a9 9 0 1 1-18 0 9 9 0 0 1 18 0';

/** Strokes on a grid of 24. */
export const icons = {
  overview: 'M4 4h7v9H4zM15 4h5v5h-5zM15 13h5v7h-5zM4 17h7v3H4z',
  inbox: 'M3 13h5l2 3h4l2-3h5M3 13l3-8h12l3 8v6H3z',
  markets: 'M3 17l6-6 4 4 8-9M16 6h5v5',
  orders: 'M4 8h15M15 4l4 4-4 4M20 16H5M9 12l-4 4 4 4',
  gauge: 'M5 19a9 9 0 1 1 14 0zM12 14l4-5',
  venue: 'M3 9l9-5 9 5zM6 12v5M12 12v5M18 12v5M3 20h18',
  pair: 'M15 12a6 6 0 1 1-12 0 6 6 0 0 1 12 0M21 12a6 6 0 1 1-12 0 6 6 0 0 1 12 0',
  basket: 'M3 10h18l-2 10H5zM8 10l3-6M16 10l-3-6',
  trophy: 'M7 4h10v6a5 5 0 0 1-10 0zM7 6H3c0 3 1.5 5 4 5M17 6h4c0 3-1.5 5-4 5M12 15v5M8 20h8',
  report: 'M6 3h8l5 5v13H6zM14 3v5h5M9 13h7M9 17h5',
  org: 'M9 3h6v5H9zM3 16h6v5H3zM15 16h6v5h-6zM12 8v4M6 16v-4h12v4',
  ticket: 'M4 4h16v16H4zM8 12l3 3 5-6',
  goal: 'M5 21V4h13l-3 4.5 3 4.5H5',
  message: 'M4 5h16v11H10l-4 4v-4H4z',
  skill: 'M5 5a2 2 0 0 1 2-2h12v14H7a2 2 0 0 0 0 4h12M5 5v14M9 8h6',
  coins:
    'M12 3v18M16.5 7.5c-.5-1.5-2-2.5-4.5-2.5s-4 1.3-4 3.2c0 4.3 8.5 2.6 8.5 7.3 0 2-1.8 3.5-4.5 3.5s-4.2-1-4.7-2.8',
  audit: 'M12 3l8 3v6c0 4-3 7.5-8 9-5-1.5-8-5-8-9V6zM9 12l2 2 4-4',
  settings: 'M4 7h9M17 7h3M4 17h3M11 17h9M13 4h4v6h-4zM7 14h4v6H7z',
  menu: 'M4 6h16M4 12h16M4 18h16',
  leave: 'M10 4H5v16h5M10 12h10M16 8l4 4-4 4',
  signal: 'M3 12h4l3-7 4 14 3-7h4',
  forecast: 'M6 18L18 6M9 7a2 2 0 1 1-4 0 2 2 0 0 1 4 0M19 17a2 2 0 1 1-4 0 2 2 0 0 1 4 0',
  propose: 'M5 12h14M13 6l6 6-6 6',
  check: 'M5 12.5l4.5 4.5L19 7',
  cross: 'M6 6l12 12M18 6L6 18',
  clock: `${ring}M12 7v5l3 2`,
  info: `${ring}M12 11v5M12 8v.01`,
  alert: 'M12 4l9 16H3zM12 10v4M12 17v.01',
  stop: 'M8 3h8l5 5v8l-5 5H8l-5-5V8zM8 12h8',
  plus: 'M12 5v14M5 12h14',
  chevron: 'M9 6l6 6-6 6',
} as const;

export type IconName = keyof typeof icons;
