//! Numbers states. A *layer* is one value of the variables, and holds the board in square pages
//! that are handed out as the search comes to them, so near cells have near numbers.

use std::rc::Rc;

use hashbrown::HashMap;
use search_core::grid::{Offset, Shape};
use search_core::space::Node;
use search_core::{Budget, Limit};

pub type LayerId = u32;

/// What is known of the rest of a stride, in one layer and for some codes.
#[derive(Clone, Copy, Default)]
pub enum Memo {
    #[default]
    Unknown,
    Illegal,
    Legal {
        layer: LayerId,
        cost: i64,
    },
}

pub struct Layer {
    pub fields: Rc<[i64]>,
    pub memos: Box<[Memo]>,
    /// For a goal that does not care where the walker is.
    pub is_goal: Option<bool>,
    /// Each page's number, from 1, or else 0.
    pages: Box<[u32]>,
}

pub struct Nodes<'a> {
    pub layers: Vec<Layer>,
    by_fields: HashMap<Rc<[i64]>, LayerId>,
    /// Each page's layer, first row and first column.
    pages: Vec<[u32; 3]>,
    row_bits: u32,
    column_bits: u32,
    pages_across: usize,
    pages_in_layer: usize,
    memo_length: usize,
    pub budget: &'a Budget<'a>,
}

impl<'a> Nodes<'a> {
    pub fn new(shape: Shape, memo_length: usize, budget: &'a Budget<'a>) -> Self {
        let page_bits = if shape.cells() > 1 << 18 { 8 } else { 6 };
        let [tall, wide] = [shape.height, shape.width].map(|size| size.next_power_of_two().ilog2());
        let column_bits = wide.min(page_bits - tall.min(page_bits / 2));
        let row_bits = tall.min(page_bits - column_bits);
        let pages_across = shape.width.div_ceil(1 << column_bits);
        Self {
            layers: Vec::new(),
            by_fields: HashMap::new(),
            pages: Vec::new(),
            row_bits,
            column_bits,
            pages_across,
            pages_in_layer: pages_across * shape.height.div_ceil(1 << row_bits),
            memo_length,
            budget,
        }
    }

    #[inline]
    pub fn bound(&self) -> usize {
        self.pages.len() << (self.row_bits + self.column_bits)
    }

    /// The layers' own memory, in nodes of 12 bytes.
    pub fn overhead(&self) -> usize {
        self.layers.len() * (self.memo_length + self.pages_in_layer / 3)
    }

    pub fn layer(&mut self, fields: &[i64]) -> Result<LayerId, Limit> {
        if let Some(&layer) = self.by_fields.get(fields) {
            return Ok(layer);
        }
        let (layer, fields) = (self.layers.len() as LayerId, Rc::from(fields));
        self.by_fields.insert(Rc::clone(&fields), layer);
        let memos = self.budget.filled(Memo::Unknown, self.memo_length)?.into();
        let pages = self.budget.filled(0, self.pages_in_layer)?.into();
        self.budget.push(&mut self.layers, Layer { fields, memos, is_goal: None, pages })?;
        Ok(layer)
    }

    /// The place must be on the board.
    #[inline]
    pub fn node(&mut self, layer: LayerId, (row, column): Offset) -> Result<Node, Limit> {
        let (row, column) = (row as u32, column as u32);
        let (down, across) = (row >> self.row_bits, column >> self.column_bits);
        let (top, left) = (down << self.row_bits, across << self.column_bits);
        let index = down as usize * self.pages_across + across as usize;
        let page = match self.layers[layer as usize].pages[index] {
            0 => self.add_page(index, [layer, top, left])?,
            page => page,
        };
        Ok(((page - 1) << self.row_bits | (row - top)) << self.column_bits | (column - left))
    }

    #[cold]
    fn add_page(&mut self, index: usize, page: [u32; 3]) -> Result<u32, Limit> {
        self.budget.push(&mut self.pages, page)?;
        if self.bound() >= Node::MAX as usize {
            return Err(Limit::Memory);
        }
        self.layers[page[0] as usize].pages[index] = self.pages.len() as u32;
        Ok(self.pages.len() as u32)
    }

    #[inline]
    pub fn locate(&self, node: Node) -> (LayerId, Offset) {
        let [layer, top, left] = self.pages[(node >> (self.row_bits + self.column_bits)) as usize];
        let low = |bits: u32, count: u32| bits & ((1 << count) - 1);
        let row = top + low(node >> self.column_bits, self.row_bits);
        (layer, (row.into(), (left + low(node, self.column_bits)).into()))
    }
}
