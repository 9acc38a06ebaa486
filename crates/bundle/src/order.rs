//! Putting a module's functions in the order of their names, so that the copies of one generic
//! function lie together and pack into little more than one.

use std::convert::Infallible;

use wasm_encoder::reencode::{Error, Reencode};
use wasm_encoder::{CodeSection, FunctionSection, Module};
use wasmparser::{
    CodeSectionReader, CustomSectionReader, FunctionSectionReader, KnownCustom, Name, Parser,
    Payload,
};

/// The same module in that order, without its names or any other custom section.
pub(crate) fn by_name(module: &[u8]) -> Result<Vec<u8>, Error> {
    let mut ordered = Module::new();
    Order::of(module)?.parse_core_module(&mut ordered, Parser::new(0), module)?;
    Ok(ordered.finish())
}

struct Order {
    /// The old place of each body, among the bodies.
    bodies: Vec<usize>,
    /// The new index of each function. Those that are imported come first, and keep theirs.
    indexes: Vec<u32>,
}

impl Order {
    fn of(module: &[u8]) -> Result<Self, Error> {
        let (mut imported, mut keys) = (0, Vec::new());
        for payload in Parser::new(0).parse_all(module) {
            match payload? {
                Payload::ImportSection(imports) => {
                    let kinds = imports.into_iter().flatten().map(|import| import.ty);
                    imported =
                        kinds.filter(|kind| matches!(kind, wasmparser::TypeRef::Func(_))).count();
                }
                Payload::CodeSectionEntry(body) => keys.push(("", body.range().len())),
                Payload::CustomSection(section) => {
                    for (index, name) in function_names(&section) {
                        if let Some(key) =
                            index.checked_sub(imported).and_then(|it| keys.get_mut(it))
                        {
                            // What follows is a hash, which alone tells the copies apart.
                            key.0 = name.rsplit_once("::h").map_or(name, |(path, _)| path);
                        }
                    }
                }
                _ => {}
            }
        }
        let mut bodies = Vec::from_iter(0..keys.len());
        bodies.sort_by_key(|&body| keys[body]);
        let mut indexes = Vec::from_iter(0..(imported + keys.len()) as u32);
        for (new, old) in bodies.iter().enumerate() {
            indexes[imported + old] = (imported + new) as u32;
        }
        Ok(Self { bodies, indexes })
    }
}

fn function_names<'a>(section: &CustomSectionReader<'a>) -> Vec<(usize, &'a str)> {
    let KnownCustom::Name(parts) = section.as_known() else { return Vec::new() };
    let functions = parts.into_iter().find_map(|part| match part {
        Ok(Name::Function(names)) => Some(names),
        _ => None,
    });
    functions.into_iter().flatten().flatten().map(|it| (it.index as usize, it.name)).collect()
}

impl Reencode for Order {
    type Error = Infallible;

    fn function_index(&mut self, old: u32) -> Result<u32, Error> {
        Ok(self.indexes[old as usize])
    }

    fn parse_function_section(
        &mut self,
        ordered: &mut FunctionSection,
        section: FunctionSectionReader,
    ) -> Result<(), Error> {
        let types = section.into_iter().collect::<Result<Vec<_>, _>>()?;
        for &body in &self.bodies {
            ordered.function(types[body]);
        }
        Ok(())
    }

    fn parse_code_section(
        &mut self,
        ordered: &mut CodeSection,
        section: CodeSectionReader,
    ) -> Result<(), Error> {
        let bodies = section.into_iter().collect::<Result<Vec<_>, _>>()?;
        let mut order = self.bodies.clone().into_iter();
        order.try_for_each(|body| self.parse_function_body(ordered, bodies[body].clone()))
    }

    fn parse_custom_section(
        &mut self,
        _: &mut Module,
        _: CustomSectionReader,
    ) -> Result<(), Error> {
        Ok(())
    }
}
