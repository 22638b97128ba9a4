//! Regions one after another, as in a textbook, on a byte for each cell.

use std::collections::VecDeque;

use crate::grid::{Offset, Plane, Shape};
use crate::{Budget, Limit, Zeroed};

/// Which of a region's waiting cells is taken up next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    OldestFirst,
    NewestFirst,
}

/// The size of each region, in the order in which they are met. Reports each cell in a region,
/// with that region's number from 1. The other arguments are as for [`super::find`].
pub fn fill(
    shape: Shape,
    steps: &[Offset],
    classes: Plane,
    order: Order,
    budget: &Budget,
    mut report: impl FnMut(u32, u32),
) -> Result<Vec<u32>, Limit> {
    let steps = steps.iter().filter_map(|&step| shape.shortest(step));
    let mut steps: Vec<Offset> = steps.flat_map(|step| [step, (-step.0, -step.1)]).collect();
    steps.sort_unstable();
    steps.dedup();
    let mut unmet = Zeroed::new(shape.cells(), budget)?;
    let (mut sizes, mut waiting, mut meter) = (Vec::new(), VecDeque::new(), budget.meter());
    for (number, row) in unmet.chunks_mut(shape.width).enumerate() {
        meter.work(shape.width as u64 / 256 + 1)?;
        classes.read_row(number, row);
    }
    let (mut seed, mut near) = (0, vec![0; steps.len()]);
    while let Some(gap) = unmet[seed..].iter().position(|&class| class > 0) {
        seed += gap;
        let (class, mut size) = (std::mem::take(&mut unmet[seed]), 0);
        let mut next = Some(seed as u32);
        while let Some(cell) = next {
            meter.tick()?;
            report(cell, sizes.len() as u32 + 1);
            size += 1;
            let ((row, column), mut found) = (shape.place(cell), 0);
            for cell in steps.iter().filter_map(|step| shape.cell((row + step.0, column + step.1)))
            {
                // With no branch on what the board holds.
                let joins = unmet[cell as usize] == class;
                unmet[cell as usize] &= u8::from(joins).wrapping_sub(1);
                near[found] = cell;
                found += usize::from(joins);
            }
            if waiting.len() + found > waiting.capacity() {
                budget.admit::<u32>(waiting.capacity())?;
            }
            near[..found].iter().for_each(|&cell| waiting.push_back(cell));
            next = match order {
                Order::OldestFirst => waiting.pop_front(),
                Order::NewestFirst => waiting.pop_back(),
            };
        }
        budget.push(&mut sizes, size)?;
    }
    Ok(sizes)
}
