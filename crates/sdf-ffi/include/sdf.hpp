// For C++11 and later: handles that destroy themselves, and lists in range-for. It throws nothing.
#ifndef SDF_HPP
#define SDF_HPP

#include "sdf.h"

namespace sdf {

// Owns a handle, and passes as one to any function of sdf.h.
template <typename Handle, SdfStatus (*Destroy)(Handle)> class Owned {
  public:
    Owned() = default;
    explicit Owned(Handle handle) noexcept : handle_(handle) {}
    Owned(Owned &&other) noexcept : handle_(other.release()) {}
    Owned &operator=(Owned &&other) noexcept {
        const Handle taken = other.release();
        *out() = taken;
        return *this;
    }
    ~Owned() { Destroy(handle_); }

    operator Handle() const noexcept { return handle_; }

    // Destroys what it holds, and gives the place for a call to put a new handle.
    Handle *out() noexcept {
        Destroy(release());
        return &handle_;
    }

    // Gives up the handle, which the caller must then destroy.
    Handle release() noexcept {
        const Handle released = handle_;
        handle_ = Handle{};
        return released;
    }

  private:
    Handle handle_{};
};

using World = Owned<SdfWorld, sdf_destroy_world>;
using Asset = Owned<SdfAsset, sdf_destroy_asset>;
using Snapshot = Owned<SdfSnapshot, sdf_destroy_snapshot>;

// A struct for a call to fill: `auto prop = sdf::sized<SdfPropInfo>();`
template <typename Struct> Struct sized() noexcept {
    Struct result{};
    result.struct_size = sizeof result;
    return result;
}

template <typename Item> struct Range {
    const Item *first, *last;
    const Item *begin() const noexcept { return first; }
    const Item *end() const noexcept { return last; }
};

template <typename Item> Range<Item> each(const Item *data, size_t count) noexcept {
    return {data, data + count};
}

// The items of any list: `for (const SdfEvent &event : sdf::each(events))`
template <typename List> auto each(const List &list) noexcept -> decltype(each(list.data, list.count)) {
    return each(list.data, list.count);
}

} // namespace sdf

#endif // SDF_HPP
