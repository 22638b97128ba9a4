//! What the number of each symbol says about the goal.

use crate::ground::Symbols;
use crate::inference::Task;

/// Narrows what the goal wants to what those numbers allow. Says why, if that is nothing.
pub(super) fn tighten(task: &mut Task) -> Result<(), String> {
    if let Some(place) = task.wanted.iter().position(|wanted| wanted.is_empty()) {
        return Err(format!("{} can never hold what the goal wants there", task.place_name(place)));
    }
    let mut has_narrowed = true;
    while std::mem::take(&mut has_narrowed) {
        for symbol in (task.never_made | task.never_lost).iter() {
            let present = task.starts_of(symbol).count();
            let (least, most) = (task.targets_of(symbol).count(), task.homes_of(symbol).count());
            let (is_capped, is_kept) =
                (task.never_made.contains(symbol), task.never_lost.contains(symbol));
            if is_capped && least > present {
                let name = task.symbol_name(symbol);
                return Err(format!(
                    "no move adds {name}, and the goal needs {least} where {present} can move"
                ));
            } else if is_kept && most < present {
                let name = task.symbol_name(symbol);
                return Err(format!(
                    "no move takes {name} away, and the goal has room within reach for {most} of \
                     the {present} that can move"
                ));
            }
            let (are_all_placed, are_all_needed) =
                (is_capped && least == present, is_kept && most == present);
            if least < most && (are_all_placed || are_all_needed) {
                has_narrowed = true;
                for place in task.homes_of(symbol).collect::<Vec<_>>() {
                    let (wanted, alone) = (&mut task.wanted[place], Symbols::of(symbol));
                    *wanted =
                        if are_all_needed || *wanted == alone { alone } else { *wanted - alone };
                }
            }
        }
    }
    Ok(())
}
