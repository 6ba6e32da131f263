/** Profiles and weighted choices, apart from any world. */

import type { Overrides } from "./basics.js";
import { ask, call, json } from "./boundary.js";
import type { EffectChoice, Family, Profile, SoundChoice, WeightedEffect, WeightedSound } from "./data.js";
import { profile_warnings, read_profile, select_effect, select_sound } from "./generated/sdf.js";

/** A profile's properties, or the text of a `profile.json`. What it leaves out takes the default. */
export type ProfileSource = Overrides<Profile> | string;

export function profileText(profile: ProfileSource): string {
  return typeof profile === "string" ? profile : json(profile);
}

/** Checks a profile and fills in the rest: from a family's values if one is named, or else from the defaults. */
export function readProfile(profile: ProfileSource = {}, family?: Family): Profile {
  return ask(() => read_profile(profileText(profile), json(family)));
}

/** What is allowed in a profile but probably not meant, a sentence each. */
export function profileWarnings(profile: ProfileSource): string[] {
  return call(() => profile_warnings(profileText(profile)));
}

/** The choice that a world makes with a request's seed; null if no entry has both a sound and a weight. */
export function selectSound(entries: Overrides<WeightedSound>[], seed: number): SoundChoice | null {
  return ask(() => select_sound(json(entries), json(seed)));
}

/** The choice that a world makes with a request's seed; null if no entry has both an effect and a weight. */
export function selectEffect(entries: Overrides<WeightedEffect>[], seed: number): EffectChoice | null {
  return ask(() => select_effect(json(entries), json(seed)));
}
