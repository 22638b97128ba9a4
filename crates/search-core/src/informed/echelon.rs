//! Gaussian elimination modulo a small prime.

/// The combinations of some vectors. Entries past `width` are carried along, and never lead.
#[derive(Clone)]
pub struct Echelon {
    prime: u8,
    width: usize,
    /// Each with its first entry that is not 0. That entry is 0 in all later rows.
    rows: Vec<(usize, Vec<u8>)>,
    /// How many entries have been added up.
    pub work: usize,
}

impl Echelon {
    pub fn new(prime: u8, width: usize) -> Self {
        Self { prime, width, rows: vec![], work: 0 }
    }

    pub fn is_full(&self) -> bool {
        self.rows.len() == self.width
    }

    /// Takes in a vector. If it is a combination of the earlier ones, gives back what is left
    /// past `width` once those are added to it to make zeros.
    pub fn insert(&mut self, mut vector: Vec<u8>) -> Option<Vec<u8>> {
        self.work += vector.len();
        for (lead, row) in &self.rows {
            while vector[*lead] != 0 {
                self.work += vector.len();
                add_modulo(&mut vector[*lead..], &row[*lead..], self.prime);
            }
        }
        let Some(lead) = vector[..self.width].iter().position(|&entry| entry != 0) else {
            return Some(vector.split_off(self.width));
        };
        self.rows.push((lead, vector));
        None
    }
}

#[inline]
pub fn add_modulo(sum: &mut [u8], added: &[u8], prime: u8) {
    let added = &added[..sum.len()];
    for index in 0..sum.len() {
        let entry = sum[index] + added[index];
        sum[index] = entry.min(entry.wrapping_sub(prime));
    }
}
