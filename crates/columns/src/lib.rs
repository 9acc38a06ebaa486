//! Lays out a wasm module so that it packs well, and puts it back.
//!
//! Code repeats its opcodes far more than its operands, but each operand that differs cuts a
//! packer's match short. So the opcodes go in one column, and each kind of operand in another.
//!
//! This crate is internal: any of it may change in any release.

mod body;
mod join;
mod leb;
mod split;

pub use join::join;
pub use split::split;

/// What a module in columns starts with. The columns follow in order, each behind its length.
const MAGIC: &[u8] = b"\0col";
const CODE_SECTION: u8 = 10;

#[derive(Clone, Copy)]
enum Column {
    /// The sections before the code, which are left as they are.
    Before,
    /// The number of functions, and the types of each one's locals.
    Declarations,
    /// With the operands that hardly vary.
    Opcodes,
    Locals,
    /// The constants that are added to something, which are mostly places on the stack.
    Addends,
    Constants,
    Offsets,
    Callees,
    Labels,
    Others,
    /// The sections after the code.
    After,
}

const COLUMNS: usize = Column::After as usize + 1;

#[cfg(test)]
mod tests {
    use super::*;

    /// A module with one function, and a section on each side of the code.
    fn module(instructions: &[u8]) -> Vec<u8> {
        let mut body = vec![1, 3, 0x7f];
        body.extend(instructions.iter().chain(&[0x0b]));
        let mut code = vec![1];
        leb::put_sized(&mut code, &body);
        let mut module = b"\0asm\x01\0\0\0\x03\x02\x01\x00\x0a".to_vec();
        leb::put_sized(&mut module, &code);
        [&module[..], b"\x0b\x01\x00"].concat()
    }

    fn every_shape() -> Vec<u8> {
        let locals =
            (0..400).flat_map(|it: u32| [0x20, (it * it) as u8 | 0x80, 1 + (it % 3) as u8]);
        let rest: [&[u8]; 9] = [
            &[0x02, 0x40, 0x0e, 2, 0, 0, 0, 0x0d, 0, 0x0b],
            &[0x20, 0, 0x21, 1, 0x22, 0, 0x23, 0],
            &[0x41, 0x80, 0x01, 0x6a, 0x41, 0x6a, 0x6b],
            &[0x42, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0],
            &[0x28, 2, 0x90, 0x01, 0x29, 3, 4, 0x36, 2, 0xff, 0xff, 0xff, 0xff, 0x0f, 0x37, 3, 0],
            &[0x10, 0x81, 0x01, 0x11, 5, 0],
            &[0x43, 0x0b, 0x0b, 0x0b, 0x0b],
            &[0x44, 1, 2, 3, 4, 5, 6, 7, 0x0b],
            &[0xfc, 10, 0, 0, 0xfc, 11, 0, 0xfc, 2],
        ];
        module(&locals.chain(rest.concat()).collect::<Vec<_>>())
    }

    #[test]
    fn a_module_comes_back_byte_for_byte() {
        let columns = split(&every_shape()).unwrap();
        assert!(columns.starts_with(MAGIC));
        assert_eq!(join(columns), Some(every_shape()));
    }

    #[test]
    fn what_could_not_come_back_is_not_split() {
        let (vector_instruction, padded_number) = ([0xfd, 0x0c], [0x20, 0x80, 0]);
        assert_eq!(split(&module(&vector_instruction)), None);
        assert_eq!(split(&module(&padded_number)), None);
    }

    #[test]
    fn a_module_that_was_never_split_is_left_alone() {
        assert_eq!(join(every_shape()), Some(every_shape()));
    }

    #[test]
    fn damage_causes_no_panic_and_a_cut_gives_nothing() {
        let columns = split(&every_shape()).unwrap();
        for place in MAGIC.len()..columns.len() {
            assert_eq!(join(columns[..place].to_vec()), None);
            let mut damaged = columns.clone();
            damaged[place] ^= 0xff;
            assert_ne!(join(damaged), Some(every_shape()));
        }
    }
}
