// The types of `engine/src/protocol.rs`, which the build generates, and names for the kinds of item.

import type { Item } from "../../generated/engine.js";

export type * from "../../generated/engine.js";

export type ItemOf<Kind extends Item["is"]> = Extract<Item, { is: Kind }>;

export type Answer = ItemOf<"answer">;
export type Description = ItemOf<"description">;
export type Message = ItemOf<"message">;
export type Proof = ItemOf<"proof">;
export type Step = ItemOf<"step">;
export type Test = ItemOf<"test">;
