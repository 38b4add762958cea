// The most rounds that a loop in each function can make, since ES 1.00 needs that to be a constant.

// A cascade, and the one that it blends into.
const inpass_blended_visibility_rounds: i32 = 2;
const inpass_find_penumbra_rounds: i32 = i32(INPASS_DISC_TAPS);
const inpass_contact_hardening_filter_rounds: i32 = i32(INPASS_DISC_TAPS);
// The taps of the widest tent.
const inpass_tent_filter_rounds: i32 = 16;
