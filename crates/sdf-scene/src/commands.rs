//! Turns a scene's entries into commands. They differ in form only: flat objects, asset names, and mesh files.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::path::Path;

use sdf_author::{Choices, Files, Source, local_path};
use sdf_core::{AssetId, BodyId, Code, Error, LevelId, PropId, Result, json};
use sdf_sim::{Command, Power, Probe, PropDef, Reach};
use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};

type Fields = Map<String, Value>;

const SHAPES: [&str; 6] = ["box", "ball", "capsule", "hull", "mesh", "heightfield"];
const REACHES: [&str; 4] = ["ray", "rays", "sweep", "blast"];

/// Reads entries. Until the assets are baked, an asset's id is its index in `assets`.
pub(crate) struct Reader<'a> {
    pub(crate) scene: &'a Path,
    pub(crate) files: &'a dyn Files,
    pub(crate) assets: BTreeMap<&'a str, AssetId>,
}

/// An entry of `commands`.
pub(crate) struct Timed {
    /// It is applied on each of these.
    pub(crate) ticks: RangeInclusive<u64>,
    /// The command's key as it is written, for errors.
    pub(crate) name: String,
    pub(crate) command: Command,
}

impl Reader<'_> {
    pub(crate) fn timed(&self, entry: &Value) -> Result<Timed> {
        let mut fields = object(entry)?;
        let tick = take(&mut fields, "tick")?;
        let until = if field(&mut fields, "until").is_some() { take(&mut fields, "until")? } else { tick };
        if until < tick {
            return Err(Error::value("until", format!("is {until}, which is before `tick` ({tick})")));
        }
        let ticks = tick..=until;
        let [(name, content)] = Vec::from_iter(&fields)[..] else {
            let found = Vec::from_iter(fields.keys().map(|key| format!("`{key}`"))).join(" and ");
            let found = if found.is_empty() { "none".into() } else { found };
            return Err(Error::new(
                Code::Syntax,
                format!("needs one command beside `tick`, such as `hit`; found {found}"),
            ));
        };
        let is = |command| json::same_name(name, command);
        let command = match () {
            () if is("hit") => self.hit(content),
            () if is("attack") => self.attack(content),
            () if is("set_profile") => self.set_profile(content),
            () if is("spawn_many") => self.spawn_many(content),
            () if is("spawn") => self.spawn(content, "prop"),
            () if is("add_level") => self.add_level(content, "level", None),
            () if is("add_body") => self.add_body(content, "body"),
            // The rest are written as they are stored, and the reader names the place of a fault itself.
            () => {
                let command = json::read(&Value::Object(fields.clone()))?;
                return Ok(Timed { ticks, name: name.clone(), command });
            }
        };
        Ok(Timed { ticks, name: name.clone(), command: command.map_err(|error| error.at(name))? })
    }

    fn hit(&self, entry: &Value) -> Result<Command> {
        let mut fields = object(entry)?;
        self.complete_hit(&mut fields)?;
        Ok(Command::Hit { prop: take(&mut fields, "prop")?, hit: json::read(&fields.into())? })
    }

    /// The probe's fields and the hit's, in one object.
    fn attack(&self, entry: &Value) -> Result<Command> {
        let mut fields = object(entry)?;
        let reaches =
            Vec::from_iter(REACHES.into_iter().filter_map(|name| Some((name, remove(&mut fields, name)?))));
        let Ok([(name, mut reach)]) = <[_; 1]>::try_from(reaches) else {
            return Err(Error::new(Code::Syntax, format!("needs exactly one of {}", REACHES.join(", "))));
        };
        if name == "sweep" {
            reach = self.with_shape(&reach).map_err(|error| error.at(name))?.into();
        }
        let mut probe = Probe::from(json::read::<Reach>(&json!({ name: reach }))?);
        if field(&mut fields, "layers").is_some() {
            probe.layers = take(&mut fields, "layers")?;
        }
        if field(&mut fields, "ignore").is_some() {
            probe.ignore = take(&mut fields, "ignore")?;
        }
        if field(&mut fields, "pierce").is_some() {
            probe.pierce = take(&mut fields, "pierce")?;
        }
        self.complete_hit(&mut fields)?;
        Ok(Command::Attack {
            probe,
            hit: json::read_beside(&fields.into(), &["layers", "ignore", "pierce"])?,
        })
    }

    /// A hit that gives only damage has the power that goes with it.
    fn complete_hit(&self, fields: &mut Fields) -> Result<()> {
        if field(fields, "power").is_none()
            && let Some(damage) = field(fields, "damage")
        {
            let power = Power::for_damage(json::read(damage).map_err(|error| error.at("damage"))?);
            fields.insert("power".into(), json!(power));
        }
        self.name_asset(fields, "breaks_into")
    }

    fn set_profile(&self, entry: &Value) -> Result<Command> {
        #[derive(serde::Deserialize)]
        struct Entry {
            prop: PropId,
            asset: AssetId,
        }
        let mut fields = object(entry)?;
        self.name_asset(&mut fields, "asset")?;
        let Entry { prop, asset } = json::read(&fields.into())?;
        Ok(Command::SetProfile { prop, asset })
    }

    fn spawn_many(&self, entry: &Value) -> Result<Command> {
        #[derive(serde::Deserialize)]
        struct Batch {
            props: Vec<Value>,
        }
        let entries = json::read::<Batch>(entry)?.props.into_iter().enumerate();
        let props = entries.map(|(index, entry)| {
            self.prop(&entry, "prop").map_err(|error| error.at(format!("props[{index}]")))
        });
        Ok(Command::SpawnMany { props: props.collect::<Result<_>>()? })
    }

    pub(crate) fn spawn(&self, entry: &Value, id_field: &str) -> Result<Command> {
        self.prop(entry, id_field).map(|(prop, def)| Command::Spawn { prop, def })
    }

    fn prop(&self, entry: &Value, id_field: &str) -> Result<(PropId, PropDef)> {
        let mut fields = object(entry)?;
        self.name_asset(&mut fields, "asset")?;
        if let Some(scale) = field(&mut fields, "scale").filter(|scale| scale.is_number()) {
            *scale = json!([scale, scale, scale]);
        }
        Ok((PropId(take_id(&mut fields, id_field)?), json::read(&fields.into())?))
    }

    pub(crate) fn add_level(
        &self,
        entry: &Value,
        id_field: &str,
        default_id: Option<u64>,
    ) -> Result<Command> {
        let mut fields = self.with_shape(entry)?;
        let id = match default_id {
            Some(id) if field(&mut fields, id_field).is_none() => id,
            _ => take_id(&mut fields, id_field)?,
        };
        Ok(Command::AddLevel { level: LevelId(id), def: json::read(&fields.into())? })
    }

    pub(crate) fn add_body(&self, entry: &Value, id_field: &str) -> Result<Command> {
        let mut fields = self.with_shape(entry)?;
        Ok(Command::AddBody {
            body: BodyId(take_id(&mut fields, id_field)?),
            def: json::read(&fields.into())?,
        })
    }

    fn name_asset(&self, fields: &mut Fields, key: &str) -> Result<()> {
        let Some(value) = field(fields, key) else { return Ok(()) };
        let name: String = json::read(value).map_err(|error| error.at(key))?;
        sdf_core::check::name(key, &name)?;
        let respelt = || {
            let mut alike = self.assets.iter().filter(|(known, _)| json::same_name(known, &name));
            alike.next().filter(|_| alike.next().is_none()).map(|(_, id)| id)
        };
        let id = self.assets.get(name.as_str()).or_else(respelt).ok_or_else(|| {
            let advice = json::nearest(&name, self.assets.keys().copied())
                .map_or("add it to `assets`".into(), |name| format!("did you mean `{name}`?"));
            Error::new(Code::UnknownId, format!("there is no asset named `{name}`; {advice}")).at(key)
        })?;
        *value = id.to_string().into();
        Ok(())
    }

    /// The entry's fields, with its `box`, `mesh` or other shape moved under `shape`.
    fn with_shape(&self, entry: &Value) -> Result<Fields> {
        let mut fields = object(entry)?;
        let shapes =
            Vec::from_iter(SHAPES.into_iter().filter_map(|name| Some((name, remove(&mut fields, name)?))));
        match <[_; 1]>::try_from(shapes) {
            Ok([("mesh", Value::String(file))]) => {
                let source = Source::read(
                    &local_path(self.scene, &file).map_err(|error| error.at("mesh"))?,
                    &Choices::default(),
                    self.files,
                )?;
                fields.insert("shape".into(), json!({ "mesh": { "points": source.mesh().positions, "triangles": source.mesh().triangles } }));
            }
            Ok([(name, shape)]) => {
                let shape = json!({ name: shape });
                // Read here as well, so that a fault's place has no `shape` in it.
                json::read::<sdf_sim::ShapeDef>(&shape)?;
                fields.insert("shape".into(), shape);
            }
            Err(shapes) if shapes.is_empty() && field(&mut fields, "shape").is_some() => {}
            Err(_) => {
                return Err(Error::new(Code::Syntax, format!("needs exactly one of {}", SHAPES.join(", "))));
            }
        }
        Ok(fields)
    }
}

fn object(entry: &Value) -> Result<Fields> {
    entry.as_object().cloned().ok_or_else(|| Error::new(Code::Syntax, "expected an object, as in `{ }`"))
}

fn field<'a>(fields: &'a mut Fields, name: &str) -> Option<&'a mut Value> {
    fields.iter_mut().find(|(key, _)| json::same_name(key, name)).map(|(_, value)| value)
}

fn remove(fields: &mut Fields, name: &str) -> Option<Value> {
    let key = fields.keys().find(|key| json::same_name(key, name))?.clone();
    fields.shift_remove(&key)
}

fn take<T: DeserializeOwned>(fields: &mut Fields, name: &str) -> Result<T> {
    let value = remove(fields, name).ok_or_else(|| {
        let slip = json::nearest(name, fields.keys().map(String::as_str))
            .map_or_else(String::new, |key| format!("; is `{key}` meant to be it?"));
        Error::new(Code::Syntax, format!("missing field `{name}`{slip}"))
    })?;
    json::read(&value).map_err(|error| error.at(name))
}

/// A command that adds something may call its id `id`, as the scene's lists do.
fn take_id(fields: &mut Fields, name: &str) -> Result<u64> {
    let name = if field(fields, "id").is_some() { "id" } else { name };
    take(fields, name)
}
