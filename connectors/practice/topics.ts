export type Tone = 'mild' | 'strong';

/** A question about an imaginary town, whose name replaces `@`. Headlines are for YES, then for NO. */
export interface Topic {
  readonly code: string;
  readonly category: string;
  readonly title: string;
  /** Completes "Pays YES if …". */
  readonly condition: string;
  readonly headlines: Readonly<Record<Tone, readonly [yes: string, no: string]>>;
}

// The counts of towns and topics share no factor, so stepping through both meets every pairing.
export const towns: readonly string[] = [
  'Puddlewick',
  'Upper Fizzing',
  'Port Marmalade',
  'Snorington',
  'Little Quibble',
  'Wobblemouth',
  'Crumpet Bay',
  'East Noodle',
  'Dithering Vale',
  'Gigglesby',
  'Teapot Hollow',
  'Bumblecombe',
  'Old Kerfuffle',
];

export const topics: readonly Topic[] = [
  {
    code: 'BRIDGE',
    category: 'Politics',
    title: 'Will the @ council pass the glass bridge bill?',
    condition: 'the clerk of @ records a majority for the bill at this sitting',
    headlines: {
      mild: ['Glass bridge bill gains a backer in @', 'Two @ councillors voice doubts on the glass bridge'],
      strong: [
        'Breakthrough in @ as every party approves the glass bridge text',
        'Glass bridge talks collapse as the @ majority rejects the text',
      ],
    },
  },
  {
    code: 'MAYOR',
    category: 'Politics',
    title: 'Will the Umbrella Party take the @ mayoralty?',
    condition: 'the returning officer of @ declares the Umbrella Party candidate elected',
    headlines: {
      mild: ['Umbrella Party edges ahead in a small @ poll', 'Umbrella Party slips in a small @ poll'],
      strong: [
        'First @ boxes point to a landslide victory for the Umbrella Party',
        'Umbrella Party vote collapses as it loses its safest @ ward',
      ],
    },
  },
  {
    code: 'SNAIL',
    category: 'Sports',
    title: 'Will @ win the Snail Racing Cup?',
    condition: 'the stewards place the @ snail first in the final',
    headlines: {
      mild: ['@ snail improves in the warm-up', '@ snail struggles in the warm-up'],
      strong: [
        '@ snail dominates the final and surges into the last inch',
        'Disaster for @ as its snail crashes into a lettuce',
      ],
    },
  },
  {
    code: 'BATHTUB',
    category: 'Sports',
    title: 'Will @ finish the Bathtub Regatta in the top three?',
    condition: 'the @ crew is placed first, second or third by the race committee',
    headlines: {
      mild: ['Breeze turns favourable for the @ bathtub', 'Loose plug is a concern for the @ bathtub'],
      strong: [
        '@ bathtub wins the third leg with a flawless run',
        '@ bathtub loses its mast and abandons the third leg',
      ],
    },
  },
  {
    code: 'AIRSHIP',
    category: 'Transport',
    title: 'Will the first @ airship flight be cancelled?',
    condition: 'the airship has not left its mast in @ when this market closes',
    headlines: {
      mild: ['Fog is a worry for the @ airship crew', '@ airship crew is not worried by the fog'],
      strong: [
        'Inspectors suspend the @ airship after an engine failure',
        'Inspectors approve the @ airship after a flawless engine test',
      ],
    },
  },
  {
    code: 'TUNNEL',
    category: 'Transport',
    title: 'Will the @ mole tunnel open on schedule?',
    condition: 'a paying passenger rides through the @ tunnel before this market closes',
    headlines: {
      mild: ['Diggers report progress under @', 'Spade shortage at the @ tunnel'],
      strong: [
        'Breakthrough under @ as the safety board approves the tunnel',
        'Safety board rejects the @ tunnel after a roof collapse',
      ],
    },
  },
  {
    code: 'JAM',
    category: 'Economics',
    title: 'Will the @ jam index close above 120?',
    condition: 'the closing figure of the @ Jam Exchange is 120.01 or more',
    headlines: {
      mild: ['Jam index climbs a point in thin @ trading', 'Jam index drops a point in thin @ trading'],
      strong: [
        'Jam index soars in @ as export orders surge',
        'Jam index plunges in @ as the largest buyer cancels its orders',
      ],
    },
  },
  {
    code: 'SOCKS',
    category: 'Companies',
    title: 'Will @ Odd Socks sell a million singles this quarter?',
    condition: 'the quarterly report of @ Odd Socks counts at least 1,000,000 socks sold',
    headlines: {
      mild: ['Shopkeepers are upbeat about @ Odd Socks', 'Shopkeepers see weaker demand for @ Odd Socks'],
      strong: [
        'Sales surge as @ Odd Socks clinches a deal with the centipedes',
        'Sales plunge as the centipedes scrap their deal with @ Odd Socks',
      ],
    },
  },
  {
    code: 'ROCKET',
    category: 'Science',
    title: 'Will the @ lemonade rocket reach 1,000 metres?',
    condition: 'the @ observatory measures a height of 1,000 metres or more',
    headlines: {
      mild: ['Fizz readings look promising for the @ rocket', 'Leaky cork is a setback for the @ rocket'],
      strong: [
        '@ rocket soars to 1,400 metres in a flawless rehearsal',
        '@ rocket crashes in rehearsal after its main bottle fails',
      ],
    },
  },
  {
    code: 'KITES',
    category: 'Weather',
    title: 'Will the wind pass 30 knots at the @ kite fair?',
    condition: 'the weathercock of @ records a gust above 30 knots during the fair',
    headlines: {
      mild: ['Breeze strengthens a little over @', 'Breeze weakens a little over @'],
      strong: [
        'Gusts surge and kites soar as a gale nears @',
        'Wind collapses over @ and forecasters withdraw their gale notice',
      ],
    },
  },
  {
    code: 'KAZOO',
    category: 'Culture',
    title: 'Will the @ Kazoo Orchestra take the Golden Comb?',
    condition: 'the jury awards the Golden Comb to the @ Kazoo Orchestra alone',
    headlines: {
      mild: [
        'Kind review boosts the @ Kazoo Orchestra',
        'Hiccups trouble a soloist of the @ Kazoo Orchestra',
      ],
      strong: [
        'Triumph for the @ Kazoo Orchestra as it wins the first two rounds',
        '@ Kazoo Orchestra fails to win a single vote in the first round',
      ],
    },
  },
];

export const outlets: readonly string[] = ['The Practice Gazette', 'Make-Believe Wire', 'The Daily Pretend'];

export const summaries: Readonly<Record<Tone | 'routine', string>> = {
  mild: 'It is one early sign, and people in @ say that the question is still open.',
  strong: 'Officials in @ have confirmed the report. The result is due within the hour.',
  routine: 'Officials in @ said when and where the result will be read out, and took no questions.',
};

export const ROUTINE_HEADLINE = '@ publishes the timetable for the day';
