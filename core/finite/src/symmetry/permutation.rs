//! Renamings of the elements of every sort.

use orrery_logic::{Action, Element, Inputs, Signature, SortId, Structure, SymbolId, Table};

use crate::Instance;
use crate::instance::advance;

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Permutation {
    /// By sort id, then by element.
    images: Vec<Vec<Element>>,
}

impl Permutation {
    pub fn identity(sizes: &[usize]) -> Self {
        Self { images: sizes.iter().map(|&size| (0..size as Element).collect()).collect() }
    }

    pub(crate) fn from_images(images: Vec<Vec<Element>>) -> Self {
        Self { images }
    }

    pub(crate) fn into_images(self) -> Vec<Vec<Element>> {
        self.images
    }

    pub fn image(&self, sort: SortId, element: Element) -> Element {
        self.images[sort.index()][element as usize]
    }

    pub fn images(&self, sort: SortId) -> &[Element] {
        &self.images[sort.index()]
    }

    pub fn is_identity(&self) -> bool {
        self.images.iter().all(|images| images.is_sorted())
    }

    pub fn inverse(&self) -> Self {
        let mut inverse = self.clone();
        for (sources, images) in inverse.images.iter_mut().zip(&self.images) {
            (0..).zip(images).for_each(|(element, &image)| sources[image as usize] = element);
        }
        inverse
    }

    /// This renaming, followed by `next`.
    pub fn then(&self, next: &Self) -> Self {
        let compose = |(first, second): (&Vec<Element>, &Vec<Element>)| {
            first.iter().map(|&element| second[element as usize]).collect()
        };
        Self { images: self.images.iter().zip(&next.images).map(compose).collect() }
    }

    pub fn apply(&self, signature: &Signature, state: &Structure) -> Structure {
        let renamed = |(&id, table): (&SymbolId, &Table)| (id, self.table(signature, id, table));
        Structure { sizes: state.sizes.clone(), tables: state.tables.iter().map(renamed).collect() }
    }

    pub fn apply_to_inputs(
        &self,
        signature: &Signature,
        action: &Action,
        inputs: &Inputs,
    ) -> Inputs {
        let arguments = action.parameters.iter().zip(&inputs.arguments);
        let choices = action.choices.iter().zip(&inputs.choices);
        Inputs {
            arguments: arguments.map(|(&id, &e)| self.image(signature[id].result, e)).collect(),
            choices: choices.map(|(&id, table)| self.table(signature, id, table)).collect(),
        }
    }

    pub(crate) fn rename(&self, sorts: &[SortId], tuple: &mut [Element]) {
        tuple
            .iter_mut()
            .zip(sorts)
            .for_each(|(element, &sort)| *element = self.image(sort, *element));
    }

    fn table(&self, signature: &Signature, symbol: SymbolId, table: &[Element]) -> Table {
        let symbol = &signature[symbol];
        let sizes: Vec<usize> = self.images.iter().map(Vec::len).collect();
        let mut renamed = vec![0; table.len()];
        let mut tuple = vec![0; symbol.arguments.len()];
        for &value in table {
            let columns = symbol.arguments.iter().zip(&tuple);
            let position =
                columns.fold(0, |at, (&s, &e)| at * sizes[s.index()] + self.image(s, e) as usize);
            renamed[position] = self.image(symbol.result, value);
            advance(&sizes, &symbol.arguments, &mut tuple);
        }
        renamed
    }
}

impl Instance {
    /// The member of the group with these images, by sort id. A sort whose list is empty or
    /// missing stays as it is, except that majorities always follow their nodes.
    pub fn permutation(&self, images: Vec<Vec<Element>>) -> Permutation {
        let mut all = Permutation::identity(self.sizes()).images;
        for (kept, given) in all.iter_mut().zip(images).filter(|(_, given)| !given.is_empty()) {
            *kept = given;
        }
        for (quorum, sets) in self.majorities_with_sets() {
            let image = |set| sets.image(set, |node| all[quorum.of.index()][node]);
            all[quorum.sort.index()] = (0..sets.len()).map(image).collect();
        }
        Permutation { images: all }
    }

    /// Of the whole group: the swaps of neighbouring elements.
    pub fn generators(&self) -> Vec<Permutation> {
        let swap = |sort: SortId, element| {
            let mut images = Permutation::identity(self.sizes()).images;
            images[sort.index()].swap(element - 1, element);
            self.permutation(images)
        };
        let swaps = |sort| (1..self.size(sort)).map(move |element| swap(sort, element));
        self.permuted_sorts().flat_map(swaps).collect()
    }
}
