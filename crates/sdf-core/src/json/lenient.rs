//! A deserializer over parsed JSON that resolves names before serde sees them.

use serde::de::value::{MapDeserializer, SeqDeserializer};
use serde::de::{
    DeserializeSeed, Deserializer, EnumAccess, Error as _, IntoDeserializer, VariantAccess, Visitor,
};
use serde_json::Value;

use super::fault::Fault;
use super::names::{match_fields, match_name, shortened};

/// Whole numbers up to here are exact in `f64`.
const MAX_EXACT_INTEGER: f64 = 9.0e15;

#[derive(Clone, Copy)]
pub(super) struct Lenient<'a>(pub &'a Value);

impl<'de> IntoDeserializer<'de, Fault> for Lenient<'de> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

impl Lenient<'_> {
    fn expected(self, what: &str) -> Fault {
        let found = match self.0 {
            Value::Array(items) => format!("a list of {}", items.len()),
            Value::Object(_) => "an object".to_owned(),
            scalar => format!("`{}`", shortened(&scalar.to_string())),
        };
        Fault::custom(format!("expected {what}, found {found}"))
    }
}

macro_rules! whole_numbers {
    ($($method:ident: $kind:ty),*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
            let whole_float = self.0.as_f64().filter(|number| number.fract() == 0.0 && number.abs() < MAX_EXACT_INTEGER);
            let whole = self.0.as_u64().map(i128::from).or(whole_float.map(|number| number as i128));
            match whole.and_then(|number| <$kind>::try_from(number).ok()) {
                Some(number) => number.into_deserializer().deserialize_any(visitor),
                None => Err(self.expected(&format!("a whole number from {} to {}", <$kind>::MIN, <$kind>::MAX))),
            }
        }
    )*};
}

impl<'de> Deserializer<'de> for Lenient<'de> {
    type Error = Fault;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        match self.0 {
            Value::Array(items) => SeqDeserializer::new(items.iter().map(Lenient)).deserialize_any(visitor),
            Value::Object(object) => {
                let entries = object.iter().map(|(key, value)| (key.as_str(), Lenient(value)));
                MapDeserializer::new(entries).deserialize_any(visitor)
            }
            scalar => scalar.deserialize_any(visitor).map_err(Fault::custom),
        }
    }

    whole_numbers!(deserialize_u8: u8, deserialize_u16: u16, deserialize_u32: u32, deserialize_u64: u64, deserialize_i32: i32);

    fn deserialize_f32<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        match self.0.as_f64().map(|number| number as f32) {
            Some(number) if number.is_finite() => visitor.visit_f32(number),
            _ => Err(self.expected("a finite number")),
        }
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        if self.0.is_null() { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        visitor: V,
    ) -> Result<V::Value, Fault> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_tuple<V: Visitor<'de>>(self, length: usize, visitor: V) -> Result<V::Value, Fault> {
        match self.0.as_array() {
            Some(items) if items.len() == length => self.deserialize_any(visitor),
            _ => Err(self.expected(&format!("a list of {length} numbers"))),
        }
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        known: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Fault> {
        let object = self.0.as_object().ok_or_else(|| self.expected("an object"))?;
        let fields = match_fields(object, known)?;
        visitor
            .visit_map(MapDeserializer::new(fields.into_iter().map(|(name, value)| (name, Lenient(value)))))
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        known: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Fault> {
        let one_entry =
            self.0.as_object().filter(|object| object.len() == 1).and_then(|object| object.iter().next());
        match (self.0, one_entry) {
            (Value::String(written), _) => visitor
                .visit_enum(match_name("value", written, known).map_err(Fault::custom)?.into_deserializer()),
            (_, Some((written, value))) => {
                let name =
                    match_name("field", written, known).map_err(|message| Fault::in_key(written, message))?;
                visitor.visit_enum(Variant(name, Lenient(value)))
            }
            _ => Err(self.expected(&format!("one of {}", known.join(", ")))),
        }
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i64 i128 u128 f64 char str string bytes byte_buf unit unit_struct seq tuple_struct map
        identifier ignored_any
    }
}

/// An enum value written as `{ "name": content }`. serde's own adapter would not check the content's fields.
struct Variant<'a>(&'static str, Lenient<'a>);

impl<'de> EnumAccess<'de> for Variant<'de> {
    type Error = Fault;
    type Variant = Lenient<'de>;

    fn variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<(S::Value, Lenient<'de>), Fault> {
        seed.deserialize(self.0.into_deserializer()).map(|name| (name, self.1))
    }
}

impl<'de> VariantAccess<'de> for Lenient<'de> {
    type Error = Fault;

    fn unit_variant(self) -> Result<(), Fault> {
        Err(Fault::custom("expected a name in quotes, found an object"))
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value, Fault> {
        seed.deserialize(self)
    }

    fn tuple_variant<V: Visitor<'de>>(self, length: usize, visitor: V) -> Result<V::Value, Fault> {
        self.deserialize_tuple(length, visitor)
    }

    fn struct_variant<V: Visitor<'de>>(
        self,
        known: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Fault> {
        self.deserialize_struct("", known, visitor)
    }
}
