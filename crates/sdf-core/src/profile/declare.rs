//! Declares a table of properties once: its struct, its defaults, and the check that every number is sane.

use crate::{Error, Power, Result, Vec3, check};

/// A value that a profile can hold.
pub(super) trait Property {
    /// Refuses a value that no property of this type can have.
    fn check_value(&self, _place: &str) -> Result<()> {
        Ok(())
    }
}

impl Property for bool {}
impl Property for u32 {}
impl Property for Power {}

impl Property for f32 {
    fn check_value(&self, place: &str) -> Result<()> {
        check::amount(place, *self)
    }
}

impl Property for String {
    fn check_value(&self, place: &str) -> Result<()> {
        check::name(place, self)
    }
}

impl Property for Vec3 {
    fn check_value(&self, place: &str) -> Result<()> {
        check::vector(place, self)
    }
}

impl<T: Property> Property for Option<T> {
    fn check_value(&self, place: &str) -> Result<()> {
        self.as_ref().map_or(Ok(()), |value| value.check_value(place))
    }
}

impl<T: Property> Property for Vec<T> {
    fn check_value(&self, place: &str) -> Result<()> {
        check::list(place, self)?;
        self.iter().enumerate().try_for_each(|(index, value)| value.check_value(&format!("{place}[{index}]")))
    }
}

/// `name: Type = default, in low..=high, at_most other_field;` with both conditions optional.
macro_rules! properties {
    ($(#[$about:meta])* $name:ident {
        $($(#[$doc:meta])* $field:ident: $kind:ty = $default:expr $(, in $range:expr)? $(, at_most $upper:ident)?;)*
    }) => {
        $(#[$about])*
        #[cfg_attr(feature = "schema", $crate::describe(schema, typescript))]
        #[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
        #[serde(default)]
        #[non_exhaustive]
        #[cfg_attr(feature = "schema", schemars(transform = Self::add_ranges))]
        pub struct $name {
            $($(#[$doc])* #[doc = concat!("\n\nDefault: `", stringify!($default), "`.")] pub $field: $kind,)*
        }

        #[cfg(feature = "schema")]
        impl $name {
            fn add_ranges(schema: &mut schemars::Schema) {
                $(
                    $crate::schema::make_an_amount(schema, stringify!($field));
                    $($crate::schema::set_range(schema, stringify!($field), $range);)?
                )*
            }
        }

        impl Default for $name {
            fn default() -> Self {
                Self { $($field: $default,)* }
            }
        }

        impl $name {
            pub(super) fn check_fields(&self) -> $crate::Result<()> {
                use $crate::profile::declare::Property;
                $(
                    self.$field.check_value(stringify!($field))?;
                    $($crate::check::within(stringify!($field), self.$field, $range)?;)?
                )*
                $($($crate::profile::declare::check_order(
                    (stringify!($field), self.$field),
                    (stringify!($upper), self.$upper),
                )?;)?)*
                Ok(())
            }
        }

        impl $crate::profile::declare::Property for $name {
            fn check_value(&self, place: &str) -> $crate::Result<()> {
                self.check_fields().map_err(|error| error.at(place))
            }
        }
    };
}
pub(super) use properties;

pub(super) fn check_order<T: PartialOrd + std::fmt::Display>(low: (&str, T), high: (&str, T)) -> Result<()> {
    if low.1 > high.1 {
        return Err(Error::value(low.0, format!("is {}, above `{}` ({})", low.1, high.0, high.1)));
    }
    Ok(())
}
