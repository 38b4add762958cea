//! Each technique's translations, which all of its materials and viewports share.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex, PoisonError},
};

use super::{TranslatedShader, TranslationOptions, translate::with_job};
use crate::material::{MaterialError, TechniqueDef};

/// From this many values of the defines on, a translation that nothing holds is dropped.
const KEPT_ENTRIES: usize = 16;

/// The names of the defines, and the options.
type Key = (Vec<String>, TranslationOptions);

#[derive(Debug, Default)]
pub(crate) struct Translations(Mutex<HashMap<Key, Vec<Entry>>>);

#[derive(Debug)]
struct Entry {
    /// For each define, its value if the shaders used that. Many only ask whether a threshold is set, so
    /// animating it must not translate them on every frame.
    used_values: Vec<Option<String>>,
    outcome: Result<Arc<TranslatedShader>, MaterialError>,
}

impl TechniqueDef {
    pub(super) fn translation(
        &self,
        defines: &[(String, String)],
        options: &TranslationOptions,
    ) -> Result<Arc<TranslatedShader>, MaterialError> {
        let mut translations = self.translations.0.lock().unwrap_or_else(PoisonError::into_inner);
        let names = defines.iter().map(|(name, _)| name.clone()).collect();
        let entries = translations.entry((names, options.clone())).or_default();
        let fits = |entry: &&Entry| {
            entry
                .used_values
                .iter()
                .zip(defines)
                .all(|(used, (_, value))| used.as_ref().is_none_or(|used| used == value))
        };
        if let Some(entry) = entries.iter().find(fits) {
            return entry.outcome.clone();
        }
        let entry = with_job(self, defines, options, |job| {
            let outcome = job.run().map(Arc::new);
            let used_values =
                defines.iter().map(|(name, value)| job.has_used_value_of(name).then(|| value.clone()));
            Ok(Entry { used_values: used_values.collect(), outcome })
        })?;
        if entries.len() >= KEPT_ENTRIES {
            entries.retain(|entry| entry.outcome.as_ref().is_ok_and(|own| Arc::strong_count(own) > 1));
        }
        entries.push_mut(entry).outcome.clone()
    }
}
