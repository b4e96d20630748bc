// One tap, one turn: at the practice table, and in the betting of "My hand".

import { ignoreDoubleTaps } from "../double-tap.js";

ignoreDoubleTaps(".at-table button[name], [data-bets]");
