//! Lists, options and structs that can grow, and the checked ways to read and write the caller's memory.

use std::ffi::CStr;

use crate::status::{Fault, Result, guard};
use crate::{Status, Text};

/// C's `bool`.
#[repr(transparent)]
#[derive(Clone, Copy, Debug, Default)]
pub struct Bool(u8);

impl Bool {
    pub fn get(self) -> bool {
        self.0 != 0
    }
}

impl From<bool> for Bool {
    fn from(value: bool) -> Self {
        Self(value.into())
    }
}

/// An array. `data` may be null if `count` is 0.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct List<T> {
    pub data: *const T,
    pub count: usize,
}

impl<T> Default for List<T> {
    fn default() -> Self {
        Self { data: std::ptr::null(), count: 0 }
    }
}

impl<T: Copy> List<T> {
    pub(crate) unsafe fn read<U>(&self, place: &str, each: impl FnMut(T) -> U) -> Result<Vec<U>> {
        Ok(slice(place, self.data, self.count)?.iter().copied().map(each).collect())
    }

    pub(crate) unsafe fn try_read<U>(&self, place: &str, each: impl FnMut(T) -> Result<U>) -> Result<Vec<U>> {
        slice(place, self.data, self.count)?.iter().copied().map(each).collect()
    }
}

/// A value that counts only if `present`.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct Optional<T> {
    pub present: Bool,
    pub value: T,
}

impl<T> Optional<T> {
    pub(crate) fn read<U: From<T>>(self) -> Option<U> {
        self.present.get().then(|| self.value.into())
    }
}

impl<T: Default, U: Into<T>> From<Option<U>> for Optional<T> {
    fn from(value: Option<U>) -> Self {
        Self { present: value.is_some().into(), value: value.map(U::into).unwrap_or_default() }
    }
}

fn check_pointer<T>(place: &str, pointer: *const T) -> Result<()> {
    match pointer {
        _ if pointer.is_null() => Err(Fault::argument(place, "must not be null")),
        _ if !pointer.is_aligned() => {
            Err(Fault::argument(place, format!("must be aligned to {} bytes", align_of::<T>())))
        }
        _ => Ok(()),
    }
}

fn check_count(place: &str, count: usize, stride: usize) -> Result<()> {
    // Nothing is this large, so it is a negative number or one that was never set.
    if count.saturating_mul(stride) > i32::MAX as usize {
        return Err(Fault::argument(place, format!("a count of {count} comes to over 2 GB")));
    }
    Ok(())
}

pub(crate) unsafe fn slice<'a, T>(place: &str, data: *const T, count: usize) -> Result<&'a [T]> {
    if count == 0 {
        return Ok(&[]);
    }
    check_pointer(place, data)?;
    check_count(place, count, size_of::<T>())?;
    Ok(std::slice::from_raw_parts(data, count))
}

pub(crate) unsafe fn value_or_null<T: Copy, U: From<T>>(place: &str, pointer: *const T) -> Result<Option<U>> {
    Ok(slice(place, pointer, (!pointer.is_null()).into())?.first().map(|&value| value.into()))
}

pub(crate) unsafe fn text<'a>(place: &str, text: Text) -> Result<&'a str> {
    check_pointer(place, text)?;
    CStr::from_ptr(text).to_str().map_err(|_| Fault::argument(place, "must be UTF-8"))
}

pub(crate) unsafe fn text_or_null<'a>(place: &str, pointer: Text) -> Result<Option<&'a str>> {
    (!pointer.is_null()).then(|| text(place, pointer)).transpose()
}

/// A struct that starts with `struct_size: u32`, so that later versions can add to its end.
pub(crate) trait Growing: Copy {
    /// Its size in the first release that had it.
    const FIRST_SIZE: usize = size_of::<Self>();

    /// The size that the caller's header gave it.
    unsafe fn size_at(place: &str, pointer: *const Self) -> Result<usize> {
        check_pointer(place, pointer)?;
        let (size, own) = (pointer.cast::<u32>().read() as usize, size_of::<Self>());
        if !(Self::FIRST_SIZE..=own).contains(&size) || !size.is_multiple_of(align_of::<Self>()) {
            let remedy = if size > own { "update the library if the header is newer, or " } else { "" };
            return Err(Fault::argument(
                place,
                format!(
                    "`struct_size` is {size} and this library's is {own}; {remedy}start from the defaults, or set it to its `sizeof`"
                ),
            ));
        }
        Ok(size)
    }

    /// The caller's struct. Fields that its header did not have are taken from `self`.
    unsafe fn overlaid(mut self, place: &str, pointer: *const Self) -> Result<Self> {
        let size = Self::size_at(place, pointer)?;
        (&raw mut self).cast::<u8>().copy_from_nonoverlapping(pointer.cast(), size);
        Ok(self)
    }

    /// The same for an array, whose stride is the caller's size.
    unsafe fn each_overlaid(self, place: &str, first: *const Self, count: usize) -> Result<Vec<Self>> {
        let stride = if count == 0 { 0 } else { Self::size_at(place, first)? };
        check_count(place, count, stride)?;
        let each = |index| {
            let pointer = first.byte_add(index * stride);
            if Self::size_at(place, pointer)? != stride {
                return Err(Fault::argument(place, "all must have one `struct_size`"));
            }
            self.overlaid(place, pointer)
        };
        (0..count).map(each).collect()
    }
}

/// Guards a call with a result. `out` is checked before the work can change anything.
pub(crate) unsafe fn answer<T>(out: *mut T, work: impl FnOnce() -> Result<T>) -> Status {
    guard(|| {
        check_pointer("out", out)?;
        out.write_bytes(0, 1);
        work().map(|result| out.write(result))
    })
}

/// The same for a result that the caller may not want.
pub(crate) unsafe fn answer_if_asked<T>(out: *mut T, work: impl FnOnce() -> Result<T>) -> Status {
    if out.is_null() { guard(|| work().map(drop)) } else { answer(out, work) }
}

/// The same for a struct that can grow. It writes only as much as the caller has, and keeps its `struct_size`.
pub(crate) unsafe fn fill<T: Growing>(out: *mut T, work: impl FnOnce() -> Result<T>) -> Status {
    const HEAD: usize = size_of::<u32>();
    guard(|| {
        let length = T::size_at("out", out)? - HEAD;
        let body = out.cast::<u8>().add(HEAD);
        body.write_bytes(0, length);
        work().map(|result| body.copy_from_nonoverlapping((&raw const result).cast::<u8>().add(HEAD), length))
    })
}

#[test]
fn a_caller_with_an_older_header_gets_defaults_and_is_not_overrun() {
    #[repr(C)]
    #[derive(Clone, Copy, Debug, PartialEq)]
    struct Grown([u32; 3]);
    impl Growing for Grown {
        const FIRST_SIZE: usize = 8;
    }
    let (defaults, mut old) = (Grown([0, 1, 2]), [8, 10, 8, 20, 99]);
    unsafe {
        let read = defaults.each_overlaid("defs", old.as_ptr().cast(), 2).unwrap();
        assert_eq!(read, [Grown([8, 10, 2]), Grown([8, 20, 2])]);
        assert_eq!(fill(old[2..].as_mut_ptr().cast(), || Ok(defaults)), Status::Ok);
        assert_eq!(old, [8, 10, 8, 1, 99]);
        for size in [0, 4, 10, 16] {
            assert_eq!(defaults.overlaid("def", &Grown([size, 0, 0])).unwrap_err().status, Status::Argument);
        }
    }
}
