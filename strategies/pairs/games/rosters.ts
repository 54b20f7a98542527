/**
 * Kalshi names a team by its place and Polymarket by its nickname, so neither can be read from the other.
 * Each entry is `place/nickname`, then any other names. A new team is still matched by its words alone.
 */
export const rosters: Readonly<Record<string, string>> = {
  nba: `Atlanta/Hawks, Boston/Celtics, Brooklyn/Nets, Charlotte/Hornets, Chicago/Bulls, Cleveland/Cavaliers/Cavs,
    Dallas/Mavericks/Mavs, Denver/Nuggets, Detroit/Pistons, Golden State/Warriors, Houston/Rockets, Indiana/Pacers,
    Los Angeles/Clippers/LA Clippers, Los Angeles/Lakers/LA Lakers, Memphis/Grizzlies, Miami/Heat, Milwaukee/Bucks,
    Minnesota/Timberwolves, New Orleans/Pelicans, New York/Knicks, Oklahoma City/Thunder/OKC, Orlando/Magic,
    Philadelphia/76ers/Sixers, Phoenix/Suns, Portland/Trail Blazers/Blazers, Sacramento/Kings, San Antonio/Spurs,
    Toronto/Raptors, Utah/Jazz, Washington/Wizards`,
  wnba: `Atlanta/Dream, Chicago/Sky, Connecticut/Sun, Dallas/Wings, Golden State/Valkyries, Indiana/Fever,
    Las Vegas/Aces, Los Angeles/Sparks, Minnesota/Lynx, New York/Liberty, Phoenix/Mercury, Portland/Fire,
    Seattle/Storm, Toronto/Tempo, Washington/Mystics`,
  nfl: `Arizona/Cardinals, Atlanta/Falcons, Baltimore/Ravens, Buffalo/Bills, Carolina/Panthers, Chicago/Bears,
    Cincinnati/Bengals, Cleveland/Browns, Dallas/Cowboys, Denver/Broncos, Detroit/Lions, Green Bay/Packers,
    Houston/Texans, Indianapolis/Colts, Jacksonville/Jaguars, Kansas City/Chiefs, Las Vegas/Raiders,
    Los Angeles/Chargers/LA Chargers, Los Angeles/Rams/LA Rams, Miami/Dolphins, Minnesota/Vikings,
    New England/Patriots, New Orleans/Saints, New York/Giants/NY Giants, New York/Jets/NY Jets, Philadelphia/Eagles,
    Pittsburgh/Steelers, San Francisco/49ers, Seattle/Seahawks, Tampa Bay/Buccaneers/Bucs, Tennessee/Titans,
    Washington/Commanders`,
  mlb: `Arizona/Diamondbacks, Sacramento/Athletics/A's/Oakland/Oakland Athletics, Atlanta/Braves, Baltimore/Orioles,
    Boston/Red Sox, Chicago/Cubs, Chicago/White Sox, Cincinnati/Reds, Cleveland/Guardians, Colorado/Rockies,
    Detroit/Tigers, Houston/Astros, Kansas City/Royals, Los Angeles/Angels/LA Angels, Los Angeles/Dodgers/LA Dodgers,
    Miami/Marlins, Milwaukee/Brewers, Minnesota/Twins, New York/Mets/NY Mets, New York/Yankees/NY Yankees,
    Philadelphia/Phillies, Pittsburgh/Pirates, San Diego/Padres, San Francisco/Giants, Seattle/Mariners,
    St. Louis/Cardinals, Tampa Bay/Rays, Texas/Rangers, Toronto/Blue Jays, Washington/Nationals`,
  nhl: `Anaheim/Ducks, Boston/Bruins, Buffalo/Sabres, Calgary/Flames, Carolina/Hurricanes, Chicago/Blackhawks,
    Colorado/Avalanche, Columbus/Blue Jackets, Dallas/Stars, Detroit/Red Wings, Edmonton/Oilers, Florida/Panthers,
    Los Angeles/Kings/LA Kings, Minnesota/Wild, Montreal/Canadiens, Nashville/Predators, New Jersey/Devils,
    New York/Islanders/NY Islanders, New York/Rangers/NY Rangers, Ottawa/Senators, Philadelphia/Flyers,
    Pittsburgh/Penguins, San Jose/Sharks, Seattle/Kraken, St. Louis/Blues, Tampa Bay/Lightning, Toronto/Maple Leafs,
    Utah/Mammoth, Vancouver/Canucks, Vegas/Golden Knights/Las Vegas, Washington/Capitals, Winnipeg/Jets`,
};
