// What the tests share. They run where `sdf bake` made `crate` and `pot`.
#ifndef KIT_H
#define KIT_H

#include <sdf.h>

#define CHECK(truth) check(truth, #truth, __FILE__, __LINE__)
#define OK(call) CHECK((call) == SDF_STATUS_OK)
// The call gives this status, and its message has these words.
#define FAILS(call, status, words) CHECK((call) == SDF_STATUS_##status && said(words))
#define SIZED(type, name) type name = {.struct_size = sizeof(type)}

enum { CRATE = 1, POT = 2, SPARE = 3 };

extern SdfAsset crate_asset, pot_asset;

void check(bool truth, const char *text, const char *file, int line);
bool said(const char *words);
bool near(float value, float expected);

// It knows both assets, and holds nothing.
SdfWorld empty_world(SdfSettings settings);
// A floor, and the pot on the crate, in glTF's convention.
SdfWorld pot_on_crate(SdfSettings settings);
SdfSettings defaults(void);
SdfAssetId place(SdfWorld world, SdfPropId prop, SdfAsset asset, SdfVec3 position);
void smash(SdfWorld world, SdfPropId prop);
void run(SdfWorld world, int ticks);
uint64_t hash_of(SdfWorld world);
SdfPropInfo prop_of(SdfWorld world, SdfPropId prop);
// The first of a kind, which must be there.
const SdfEvent *find(SdfEventList events, SdfEventKind kind);

void test_assets(void);
void test_misuse(void);
void test_multiplayer(void);
void test_play(void);

#endif
