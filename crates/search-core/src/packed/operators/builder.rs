//! Turns rules into the tables of [`Operators`].

use std::sync::OnceLock;

use super::{BLOCK, Block, Carry, Fold, Lookup, Operators, Rows, Window};

/// What a rule leaves in a field. It reads the state before the rule.
#[derive(Clone, Debug)]
pub enum Edit {
    Set(u64),
    /// The code in that field, which is as wide.
    Copy(usize),
    /// The entry for the code in that field.
    Map(usize, Vec<u64>),
}

/// Takes one rule after another.
pub struct OperatorsBuilder<'a> {
    operators: Operators,
    fields: &'a [Window],
    /// For each code of each field, the rules of the present block that allow it.
    allowed: Vec<u64>,
    masks: Vec<[u64; 2]>,
    carries: Vec<Vec<Carry>>,
    lookups: Vec<Vec<Lookup>>,
}

impl<'a> OperatorsBuilder<'a> {
    pub fn new(fields: &'a [Window], words: usize) -> Self {
        let mut firsts = vec![0];
        fields
            .iter()
            .for_each(|field| firsts.push(firsts[firsts.len() - 1] + field.mask as usize + 1));
        Self {
            allowed: vec![!0; firsts[fields.len()]],
            operators: Operators {
                words,
                fields: fields.to_vec(),
                firsts,
                blocks: vec![],
                entries: vec![0],
                edits: vec![],
                commuting: OnceLock::new(),
            },
            masks: vec![[!0, 0]; BLOCK * words],
            carries: vec![],
            lookups: vec![],
            fields,
        }
    }

    /// Begins a rule that is always legal and changes nothing.
    pub fn begin_rule(&mut self) {
        if self.carries.len() == BLOCK {
            self.end_block();
        }
        self.carries.push(vec![]);
        self.lookups.push(vec![]);
    }

    /// A code stays forbidden once it has been.
    #[inline]
    pub fn allow(&mut self, field: usize, code: usize, is_allowed: bool) {
        let rule = self.carries.len() - 1;
        self.allowed[self.operators.firsts[field] + code] &= !(u64::from(!is_allowed) << rule);
    }

    #[inline]
    pub fn allow_only(&mut self, field: usize, code: usize) {
        let others = !(1 << (self.carries.len() - 1));
        let codes =
            &mut self.allowed[self.operators.firsts[field]..self.operators.firsts[field + 1]];
        let kept = codes[code];
        codes.iter_mut().for_each(|rules| *rules &= others);
        codes[code] = kept;
    }

    /// Only a `Set` may be followed by another edit of its field, which then stands.
    pub fn edit(&mut self, field: usize, edit: Edit) {
        let (rule, to) = (self.carries.len() - 1, self.fields[field]);
        let edited = ((self.operators.blocks.len() * BLOCK + rule) as u32, field as u32);
        if self.operators.edits.last() != Some(&edited) {
            self.operators.edits.push(edited);
        }
        let [keep, flip] = &mut self.masks[rule * self.operators.words + to.word as usize];
        match edit {
            Edit::Map(from, entries)
                if from == field
                    && (0..).zip(&entries).all(|(code, it)| code ^ it == entries[0]) =>
            {
                return *flip |= entries[0] << to.shift;
            }
            Edit::Set(code) => *flip = *flip & !(to.mask << to.shift) | code << to.shift,
            Edit::Copy(from) => {
                let from = self.fields[from];
                let carry = Carry {
                    mask: from.mask << from.shift,
                    turn: to.shift.wrapping_sub(from.shift) % u64::BITS,
                    from: from.word as u16,
                    to: to.word as u16,
                };
                let way = |it: &Carry| (it.from, it.to, it.turn);
                match self.carries[rule].iter_mut().find(|other| way(other) == way(&carry)) {
                    Some(other) => other.mask |= carry.mask,
                    None => self.carries[rule].push(carry),
                }
            }
            Edit::Map(from, entries) => {
                let (from, all) = (self.fields[from], &mut self.operators.entries);
                self.lookups[rule].push(Lookup { from, to: to.word, first: all.len() as u32 });
                all.extend(entries.iter().map(|code| code << to.shift));
            }
        }
        *keep &= !(to.mask << to.shift);
    }

    fn end_block(&mut self) {
        let tables = self.operators.firsts.windows(2).map(|ends| &self.allowed[ends[0]..ends[1]]);
        let tested = self.fields.iter().copied().zip(tables);
        let tested = tested.filter(|(_, table)| table.iter().any(|&rules| rules != !0));
        self.operators.blocks.push(Block {
            rules: !0 >> (BLOCK - self.carries.len()),
            guards: Fold::new(tested, |a, b| a & b),
            allowed: self.allowed.clone(),
            masks: self.masks.clone(),
            carries: Rows::new(&self.carries),
            lookups: Rows::new(&self.lookups),
        });
        self.allowed.fill(!0);
        self.masks.fill([!0, 0]);
        self.carries.clear();
        self.lookups.clear();
    }

    pub fn finish(mut self) -> Operators {
        if !self.carries.is_empty() {
            self.end_block();
        }
        self.operators
    }
}
