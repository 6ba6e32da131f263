// An owned handle is destroyed exactly once, however it is passed about.
#include <cassert>
#include <sdf.hpp>
#include <utility>

static bool is_live(SdfWorld world) { return sdf_step(world) == SDF_STATUS_OK; }

static SdfWorld create(sdf::World &into) {
    const SdfSettings settings = sdf_default_settings(SDF_CONVENTION_UNREAL);
    sdf_create_world(&settings, into.out());
    return into;
}

int main() {
    SdfWorld last;
    {
        sdf::World first, second;
        const SdfWorld replaced = create(first), overwritten = create(second);
        assert(is_live(replaced) && is_live(overwritten));
        last = create(first);
        second = std::move(first);
        sdf::World &same = second;
        second = std::move(same);
        const sdf::World third(std::move(second));
        assert(!is_live(replaced) && !is_live(overwritten) && !is_live(second) && is_live(third));

        auto settings = sdf::sized<SdfSettings>();
        assert(sdf_get_settings(third, &settings) == SDF_STATUS_OK && settings.gravity.z < -980);
    }
    assert(!is_live(last));
}
