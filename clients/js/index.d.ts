/** `10H`, `JK` or `M`. In a meld, a wild card says what it stands for: `JK=6S`. */
export type Card = string;

export interface Player {
  id: string;
  name: string;
  /** The slugs of the items that they wear. A picture is at `/items/{slug}/picture`. */
  avatar?: string | null;
  card_back?: string | null;
  table?: string | null;
}

export type Move =
  | { type: "draw"; from: "stock" | "discards"; depth?: number | null }
  | { type: "meld"; cards: Card[] }
  | { type: "layoff"; meld: number; cards: Card[] }
  | { type: "swap"; meld: number; card: Card }
  | { type: "discard"; card: Card }
  | { type: "summon" | "undo" | "pass" | "resign" };

export interface Seat {
  player: Player | null;
  cpu: string | null;
  joined: boolean;
  cards: number;
  opened: boolean;
  left: boolean;
  points: number;
  total: number;
  /** Null unless the seat has `left`. A newer server may add reasons. */
  left_because: "resigned" | "timed_out" | "no_show" | "removed" | null;
  /** In a row. The third forfeits the game. */
  timeouts: number;
  misties_bought: number;
}

/** A game as the player may see it. The server's `/api/docs` describes each field. */
export interface View {
  id: string;
  ruleset: string;
  mode: string;
  status: "waiting" | "active" | "finished" | "aborted";
  version: number;
  you: number | null;
  seats: Seat[];
  hand: Card[] | null;
  stock: number;
  discards: Card[];
  melds: { owner: number; cards: Card[] }[];
  seat: number | null;
  phase: "draw" | "play" | null;
  turn: number;
  round: number;
  owed: Card[];
  summon_price: number | null;
  turn_seconds: number | null;
  deadline: string | null;
  paused: boolean;
  now: string;
  commitment: string | null;
  from_position: boolean;
  quick_play: boolean;
  rated: boolean;
  code: string | null;
  result: { reason: string; places: number[]; scores: number[] } | null;
}

/** Its other fields depend on its `type`. A newer server may add types. */
export interface GameEvent {
  seq: number;
  type: string;
  seat: number | null;
  at: string;
  [field: string]: unknown;
}

/**
 * News that is no event of a game, such as an `invitation`, a `friend_request` or an `emote`. The
 * server's `/api/docs` lists every type under `PlayerEvent`.
 */
export interface Notice {
  seq: number;
  type: string;
  [field: string]: unknown;
}

/** The API's problem document, thrown. Branch on `code`, and show `detail`. */
export class Refusal extends Error {
  constructor(problem: { status: number; code: string; detail: string });
  status: number;
  code: string;
  detail: string;
  [field: string]: unknown;
}

/** One request's moves, and what has become of them. */
export interface Play {
  readonly game: string;
  readonly moves: Move[];
  /** That of the view that it was last sent for. A lone resignation has none. */
  readonly version: number | null;
  /**
   * - `waiting`: not yet decided. The kit keeps sending it.
   * - `played`: played, once.
   * - `refused`: not played, and never will be.
   * - `overtaken`: likewise, because the game moved on or the play before it was not played.
   */
  readonly state: "waiting" | "played" | "refused" | "overtaken";
  /** Why it was not played. On a waiting play, this is what holds it up, such as a pause. */
  readonly refusal: Refusal | null;
}

export interface Session {
  access_token: string;
  refresh_token?: string;
  player: Player;
  guest: boolean;
}

/** As `localStorage` is. Both methods must be synchronous. */
export interface KeyValueStorage {
  getItem(key: string): string | null | undefined;
  setItem(key: string, value: string): unknown;
}

export interface ClientOptions {
  /** Your app's, from the operator. */
  clientId?: string;
  /** Sent as `Client-Version`. */
  appVersion?: string;
  /** Keeps the sign-in, and may be shared by tabs. By default it is kept in memory. */
  storage?: KeyValueStorage;
  /** Keeps waiting plays across a restart of the app. Each tab needs its own: `sessionStorage`. */
  playStorage?: KeyValueStorage;
  /** By default the global one. With none, or with null, the kit uses the long poll. */
  WebSocket?: (new (url: string) => unknown) | null;
  fetch?: typeof fetch;
}

export interface Abortable {
  signal?: AbortSignal;
}

export interface Device {
  device_name?: string;
  device_key?: string;
}

export interface Credentials extends Device {
  name: string;
  password: string;
}

interface Emitter<Events extends Record<string, unknown[]>> {
  /** Returns a function that stops listening, as `signal` does when it aborts. */
  on<Name extends keyof Events>(
    name: Name,
    listener: (...values: Events[Name]) => void,
    options?: Abortable,
  ): () => void;
}

type GameEvents = {
  /** The view has changed, or these events are new. Each event comes once, and in order. */
  change: [news: GameEvent[]];
  /** One of this game's plays was made, or its state has changed. */
  play: [play: Play];
  /** The server has lost events, as after a restore. `view` and `events` have started again. */
  rewind: [];
};

/** A game kept in step with the server. */
export interface Game extends Emitter<GameEvents> {
  readonly id: string;
  /** Each change makes a new object. */
  readonly view: View;
  /** The `history` that was asked for, and every event since. */
  readonly events: GameEvent[];
  /** The waiting plays and the latest others, oldest first. */
  readonly plays: Play[];
  readonly isLive: boolean;
  readonly isMyTurn: boolean;
  /** By the server's clock. It is null when no clock runs. */
  readonly secondsLeft: number | null;
  /** Resolves after the last event. Rejects if the game is closed or the sign-in ends first. */
  readonly done: Promise<void>;
  /** Aborts when the game is closed. */
  readonly signal: AbortSignal;

  /**
   * Queues moves, which apply all or not at all, and resolves when they are no longer waiting. The
   * view then shows a play that was played. `version` is that of the view that they were chosen on.
   *
   * It rejects only if the client is closed or the sign-in ends before the outcome is known. The
   * play then stays in `playStorage` for the player's return.
   */
  play(moves: Move | Move[], options?: { version?: number }): Promise<Play>;
  /** Up to another of the server's times, such as the end of a tournament's round. */
  secondsUntil(time: string): number;
  /** Resolves to true when the player may move and no play waits, or to false at the game's end. */
  nextTurn(): Promise<boolean>;
  /** Takes a view that came in another answer, such as that of `POST /games/{id}/join`. */
  accept(update: { game: View; events?: GameEvent[] }): void;
  /** Stops following. Waiting plays go on, and the client reports them. */
  close(): void;
}

type ClientEvents = {
  /** The server has stopped answering, or answers again. In a game this takes five seconds. */
  connection: [isOnline: boolean];
  /** A request was refused for maintenance. Clocks stand until `GET /maintenance` has no notice. */
  maintenance: [notice: string];
  /** Somebody signed in, registered or was signed out, in this tab or another. */
  player: [];
  /** A play was made in any game, or its state has changed. */
  play: [play: Play];
};

export interface Client extends Emitter<ClientEvents> {}

export class Client {
  /** `url` is the server's, without `/api/v1`. */
  constructor(url: string, options?: ClientOptions);

  readonly isOnline: boolean;
  /** The player's waiting plays and the latest others, in all games. */
  readonly plays: Play[];
  /** Null when nobody is signed in. Set it to use tokens that you got by OAuth. */
  session: Session | null;

  /** Does nothing if somebody is signed in. */
  signInAsGuest(details?: Device): Promise<void>;
  /** A guest who registers keeps their games. */
  register(details: Credentials & { email?: string | null }): Promise<void>;
  logIn(credentials: Credentials): Promise<void>;
  /** After a lost answer this is refused as `invalid_identity_token`: get a new token. */
  signInWith(
    way: "apple" | "google" | "oidc",
    details: Device & Record<string, unknown>,
  ): Promise<void>;
  logOut(): Promise<void>;

  /**
   * Requests take a path under `/api/v1`. They are repeated until the server answers, with one
   * `Idempotency-Key` and a fresh token. They throw a `Refusal`.
   */
  get<Answer = any>(path: string, options?: Abortable): Promise<Answer>;
  post<Answer = any>(
    path: string,
    body?: object,
    options?: Abortable & { key?: string },
  ): Promise<Answer>;
  put<Answer = any>(path: string, body?: object, options?: Abortable): Promise<Answer>;
  patch<Answer = any>(path: string, body: object, options?: Abortable): Promise<Answer>;
  delete<Answer = any>(path: string, options?: Abortable): Promise<Answer>;

  /** `history` is how many past events to fetch: none by default, or `Infinity` for all. */
  follow(id: string, options?: Abortable & { history?: number }): Promise<Game>;

  /**
   * Passes each notice past `after` to `listener`, once and in order, until `signal` aborts or the
   * sign-in ends. `isBacklog` marks those from before the call. `isRewound` says that the server
   * has lost notices, so that the app should read `/me/overview` again.
   */
  followNotices(
    after: number,
    listener: (
      notices: Notice[],
      place: { cursor: number; isBacklog: boolean; isRewound: boolean },
    ) => void,
    options?: Abortable,
  ): Promise<never>;

  /** Stops every request and closes the socket. What was under way rejects with an AbortError. */
  close(): void;
}

/** The view after the next event, for stepping through a replay from its first `deal`. */
export function advance(view: View, event: GameEvent): View;
