//! How often a member uses a class, and what it does that could not be resolved.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::facts::names::{class_of, member_name};
use crate::facts::{Facts, Node, rows};
use crate::order::Order;
use crate::symbol::{Symbol, sym};

/// A call or a field access.
#[derive(Clone, Copy, Debug)]
pub struct Site {
    line: i32,
    /// Of the method or field.
    pub name: &'static str,
    /// The class that it uses.
    target: Option<&'static str>,
    /// Whether `target` is the type of an object, and not a class that declares a static member or constructor.
    pub is_on_object: bool,
    /// A missing library hides which class it uses.
    pub is_hidden: bool,
}

#[derive(Default)]
struct Mentions {
    as_type: usize,
    /// Any mention of a class that is missing, in front of a static member too.
    as_missing: usize,
}

pub struct Uses {
    /// Those of each member, by line.
    sites: FxHashMap<Symbol, Vec<Site>>,
    /// By member, class and line.
    mentions: FxHashMap<(Symbol, Symbol, i32), Mentions>,
}

impl Uses {
    pub fn of(facts: &Facts) -> Self {
        let receivers: FxHashMap<Node, Symbol> =
            facts.rows::<rows::ReceiverType>().map(|row| (row.site, row.class)).collect();
        let on_object: FxHashSet<Node> = facts.rows::<rows::Receiver>().map(|row| row.site).collect();
        let kinds: FxHashMap<Node, Symbol> = facts.rows::<rows::CallKind>().map(|row| (row.site, row.kind)).collect();
        let own: FxHashSet<Symbol> = facts.rows::<rows::Class>().map(|row| row.class).collect();
        let calls = facts.rows::<rows::CallSite>().map(|row| (row.caller, row.callee, row.line, row.site));
        let reads = facts.rows::<rows::FieldRead>().map(|row| (row.method, row.field, row.line, row.site));
        let writes = facts.rows::<rows::FieldWrite>().map(|row| (row.method, row.field, row.line, row.site));
        let mut sites = FxHashMap::<Symbol, Vec<Site>>::default();
        for (member, used, line, site) in calls.chain(reads).chain(writes) {
            let (receiver, used) = (receivers.get(&site), used.as_str());
            sites.entry(member).or_default().push(Site {
                line,
                name: member_name(used),
                target: Some(receiver.map_or(class_of(used), |class| class.as_str().trim_end_matches("[]"))),
                is_on_object: member_name(used) != "<init>" && (receiver.is_some() || on_object.contains(&site)),
                is_hidden: false,
            });
        }
        let mut mentions = FxHashMap::<_, Mentions>::default();
        for row in facts.rows::<rows::TypeUse>() {
            mentions.entry((row.entity, row.class, row.line)).or_default().as_type += 1;
        }
        for row in facts.rows::<rows::Unresolved>() {
            if row.kind == sym!("class") {
                mentions.entry((row.entity, row.name, row.line)).or_default().as_missing += 1;
                continue;
            }
            let (receiver, kind) = (receivers.get(&row.site), kinds.get(&row.site).map(|kind| kind.as_str()));
            let is_static = kind == Some("static");
            sites.entry(row.entity).or_default().push(Site {
                line: row.line,
                name: row.name.as_str(),
                target: receiver.map(|class| class.as_str()),
                is_on_object: !is_static && row.name != sym!("<init>"),
                // A static method may be declared by a superclass.
                is_hidden: is_static || receiver.is_none_or(|class| own.contains(class)),
            });
        }
        sites.values_mut().for_each(|sites| sites.order_by_key(|site| site.line));
        Self { sites, mentions }
    }

    /// How often `member` uses `target` on a line, and the calls and field accesses among those uses.
    pub fn on_line(&self, member: Symbol, target: Symbol, line: i32) -> (usize, Vec<Site>) {
        let all = self.sites.get(&member).map_or(&[][..], Vec::as_slice);
        let here = all[all.partition_point(|site| site.line < line)..].iter().take_while(|site| site.line == line);
        // Facts have only the simple name of a missing class that comes by a `*` import.
        let names = [Some(target), target.as_str().rsplit('.').next().and_then(Symbol::existing)];
        let is_used = |site: &&Site| names.iter().flatten().any(|name| site.target == Some(name.as_str()));
        let sites: Vec<Site> = here.filter(is_used).copied().collect();
        let on_objects = sites.iter().filter(|site| site.is_on_object).count();
        let mentions = names.iter().flatten().find_map(|&name| self.mentions.get(&(member, name, line)));
        let (as_type, as_missing) = mentions.map_or((0, 0), |it| (it.as_type, it.as_missing));
        (1.max(on_objects + as_missing.max(as_type + sites.len() - on_objects)), sites)
    }

    pub fn members(&self) -> impl Iterator<Item = (Symbol, &[Site])> {
        self.sites.iter().map(|(&member, sites)| (member, &sites[..]))
    }
}
