//! The naive solver's built-in predicates, standard order and arithmetic.

use super::solver::{Outcome, Solver, Stop, Undo, error, give_up_if};
use super::term::{Term, atom, compound, list};
use std::cmp::Ordering;

fn type_error<Value>(kind: &str, culprit: &Term) -> Outcome<Value> {
    error("type_error", [atom(kind), culprit.clone()])
}

fn float(number: &Term) -> Outcome<f64> {
    match *number {
        Term::Float(value) => Ok(value),
        Term::Integer(value) if value.abs() < 1 << 53 => Ok(value as f64),
        _ => Err(Stop::GiveUp),
    }
}

fn compare_values(left: &Term, right: &Term) -> Outcome<Ordering> {
    match (left, right) {
        (Term::Integer(left), Term::Integer(right)) => Ok(left.cmp(right)),
        _ => float(left)?.partial_cmp(&float(right)?).ok_or(Stop::GiveUp),
    }
}

impl Solver {
    /// `None` if there is no such built-in. The arguments are resolved.
    pub fn builtin(&mut self, name: &str, arguments: &[Term]) -> Outcome<Option<bool>> {
        use Term::{Compound, Float, Integer, Text, Variable};
        let mut holds = true;
        match (name, arguments) {
            ("true", []) => {}
            ("fail", []) => holds = false,
            ("=", [left, right]) => holds = self.unify(left, right)?,
            ("var" | "nonvar", [term]) => holds = matches!(term, Variable(_)) == (name == "var"),
            ("integer", [term]) => holds = matches!(term, Integer(_)),
            ("float", [term]) => holds = matches!(term, Float(_)),
            ("number", [term]) => holds = matches!(term, Integer(_) | Float(_)),
            ("string", [term]) => holds = matches!(term, Text(_)),
            ("compound", [term]) => holds = !term.parts().1.is_empty(),
            ("atomic", [term]) => holds = !matches!(term, Variable(_)) && term.parts().1.is_empty(),
            ("atom" | "callable", [term]) => {
                holds = matches!(term, Compound(..))
                    && term.parts().0 != "[]"
                    && (name != "atom" || term.parts().1.is_empty())
            }
            ("ground", [term]) => holds = self.variables(term)?.is_empty(),
            ("==" | "\\==", [left, right]) => {
                let text = |term| self.map(term, &mut Term::clone).map(|term| term.to_string());
                holds = (text(left)? == text(right)?) == (name == "==")
            }
            ("@<" | "@>=", [left, right]) => {
                holds = self.order(left, right)?.is_lt() == (name == "@<")
            }
            ("is", [result, expression]) => {
                holds = self.unify(result, &self.evaluate(expression)?)?
            }
            ("<" | ">" | "=<" | ">=" | "=:=" | "=\\=", [left, right]) => {
                let (left, right) = self.operands(left, right)?;
                holds = match compare_values(&left, &right)? {
                    Ordering::Less => ["<", "=<", "=\\="],
                    Ordering::Equal => ["=:=", "=<", ">="],
                    Ordering::Greater => [">", ">=", "=\\="],
                }
                .contains(&name)
            }
            ("functor", [Variable(_), Variable(_), _]) => return error("instantiation_error", []),
            ("functor", [term @ Variable(_), name, arity]) => {
                let (Integer(arity @ 0..=9), "f" | "g") = (arity, name.parts().0) else {
                    return Err(Stop::GiveUp);
                };
                give_up_if(!name.parts().1.is_empty())?;
                let fresh = vec![Term::Named("_".into()); *arity as usize];
                let made = self.copy(&compound(name.parts().0, fresh))?;
                holds = self.unify(term, &made)?
            }
            ("functor", [term, name, arity]) => {
                let (own, parts) = term.parts();
                // Systems differ on the name of a list.
                give_up_if(own == "[|]")?;
                let own = if parts.is_empty() { term.clone() } else { atom(own) };
                holds =
                    self.unify(name, &own)? && self.unify(arity, &Integer(parts.len() as i128))?
            }
            ("arg", [_, Variable(_), _]) => return error("instantiation_error", []),
            ("arg", [_, term, _]) if term.parts().1.is_empty() => {
                return type_error("compound", term);
            }
            ("arg", [index @ (Variable(_) | Integer(0..=99)), term, value]) => {
                let pair = |index: Term, value: Term| compound("-", [index, value]);
                let pairs =
                    (1..).map(Integer).zip(term.parts().1).map(|(index, value)| pair(index, value));
                let wanted = pair(index.clone(), value.clone());
                self.call(compound("member", [wanted, list(pairs.collect(), atom("[]"))]))
            }
            ("arg", _) => return Err(Stop::GiveUp),
            ("setarg" | "nb_setarg", [_, term, value]) => {
                // Replacing a variable may or may not change it where else it occurs.
                give_up_if(term.parts().0 != "box" || matches!(term.parts().1[0], Variable(_)))?;
                let new = match value {
                    Variable(_) if name == "nb_setarg" => self.store_frozen(value)?,
                    _ => give_up_if(!self.variables(value)?.is_empty()).and(self.copy(value))?,
                };
                let old = term.replace(0, new);
                if name == "setarg" {
                    self.trail.push(Undo::Argument(term.clone(), 0, old))
                }
            }
            ("copy_term" | "duplicate_term", [term, copy]) => {
                let made = self.copy_unconstrained(term)?;
                holds = self.unify(copy, &made)?
            }
            ("b_setval", [_, value]) => self.state.backtrackable = Some(value.clone()),
            ("nb_setval", [_, value]) => {
                give_up_if(!self.variables(value)?.is_empty())?;
                self.global = Some(self.copy(value)?)
            }
            ("b_getval" | "nb_getval", [_, value]) => {
                let stored =
                    if name == "b_getval" { &self.state.backtrackable } else { &self.global };
                holds = self.unify(value, &stored.clone().ok_or(Stop::GiveUp)?)?
            }
            ("dif", [left, right]) => self.state.different.push((left.clone(), right.clone())),
            ("freeze", [variable, goal]) => {
                self.state.frozen.push((variable.clone(), goal.clone()))
            }
            ("put_attr" | "del_attr", [variable, _, value @ ..]) => {
                give_up_if(!matches!(variable, Variable(_)))?;
                let mut attributes = std::mem::take(&mut self.state.attributes);
                attributes.retain(|entry| self.resolve(&entry.0) != *variable);
                attributes.extend(value.first().map(|value| (variable.clone(), value.clone())));
                self.state.attributes = attributes
            }
            ("get_attr", [variable, _, value]) => {
                let mut attributes = self.state.attributes.clone().into_iter();
                holds = match attributes.find(|entry| self.resolve(&entry.0) == *variable) {
                    Some(entry) => self.unify(value, &entry.1)?,
                    None => false,
                }
            }
            ("throw", [ball]) => return Err(Stop::Throw(ball.clone())),
            ("open_bag", [bag]) => {
                holds = self.unify(bag, &Integer(self.bags.len() as i128))?;
                self.bags.push(vec![])
            }
            ("add_to_bag", [Integer(bag), term]) => {
                let copy = self.copy_unconstrained(term)?;
                self.bags[*bag as usize].push(copy)
            }
            ("close_bag", [Integer(bag), answers]) => {
                give_up_if(!matches!(answers, Variable(_)))?;
                let found = std::mem::take(&mut self.bags[*bag as usize]);
                holds = self.unify(answers, &list(found, atom("[]")))?
            }
            ("show", [term]) => {
                let mut seen = Vec::new();
                let named = self.map(term, &mut |variable| {
                    let known = seen.iter().position(|other| other == variable);
                    let number = known.unwrap_or_else(|| {
                        seen.push(variable.clone());
                        seen.len() - 1
                    });
                    compound("v", [Integer(number as i128)])
                })?;
                self.output += &format!("{named:#}\n")
            }
            _ => return Ok(None),
        }
        Ok(Some(holds))
    }

    /// A lasting copy of a variable on which one ground goal is frozen.
    fn store_frozen(&mut self, variable: &Term) -> Outcome<Term> {
        let is_own = |entry: &&(Term, Term)| self.resolve(&entry.0) == *variable;
        let goals: Vec<Term> =
            self.state.frozen.iter().filter(is_own).map(|it| it.1.clone()).collect();
        let [goal] = &goals[..] else { return Err(Stop::GiveUp) };
        give_up_if(!self.variables(goal)?.is_empty())?;
        let copy = self.copy(variable)?;
        self.stored_frozen.push((copy.clone(), goal.clone()));
        Ok(copy)
    }

    fn order(&self, left: &Term, right: &Term) -> Outcome<Ordering> {
        let left = self.resolve(left);
        let right = self.resolve(right);
        let rank = |term: &Term| match term {
            Term::Named(_) | Term::Variable(_) => (0, 0, String::new()),
            Term::Integer(_) | Term::Float(_) => (1, 0, String::new()),
            Term::Text(text) => (2, 0, text.to_string()),
            _ if term.parts().0 == "[]" => (3, 0, String::new()),
            Term::Compound(name, arguments) => (3, arguments.borrow().len(), name.to_string()),
        };
        let mut order = rank(&left).cmp(&rank(&right));
        if order.is_eq() && rank(&left).0 < 2 && left.to_string() != right.to_string() {
            let tie = |term: &Term| (matches!(term, Term::Integer(_)), term.to_string());
            return Ok(compare_values(&left, &right)?.then(tie(&left).cmp(&tie(&right))));
        }
        for (left, right) in left.parts().1.iter().zip(&right.parts().1) {
            if order.is_eq() {
                order = self.order(left, right)?;
            }
        }
        Ok(order)
    }

    fn operands(&self, left: &Term, right: &Term) -> Outcome<(Term, Term)> {
        match (self.evaluate(left), self.evaluate(right)) {
            (Err(Stop::Throw(left)), Err(Stop::Throw(right)))
                if left.to_string() == right.to_string() =>
            {
                Err(Stop::Throw(left))
            }
            (Err(_), Err(_)) => Err(Stop::GiveUp),
            (left, right) => Ok((left?, right?)),
        }
    }

    fn evaluate(&self, expression: &Term) -> Outcome<Term> {
        use Term::{Float, Integer};
        let term = self.resolve(expression);
        let (name, parts) = term.parts();
        let (left, right) = match (&term, name, &parts[..]) {
            (Term::Variable(_), ..) => return error("instantiation_error", []),
            (Integer(_) | Float(_), ..) => return Ok(term),
            (_, "a" | "b" | "c", []) => {
                return type_error("evaluable", &compound("/", [term, Integer(0)]));
            }
            (_, "abs", [inner]) => {
                return match self.evaluate(inner)? {
                    Integer(value) => Ok(Integer(value.abs())),
                    other => Ok(Float(float(&other)?.abs())),
                };
            }
            (_, "+" | "-" | "*" | "//" | "mod", [left, right]) => self.operands(left, right)?,
            _ => return Err(Stop::GiveUp),
        };
        let exact = match (name, &left, &right) {
            ("+", Integer(left), Integer(right)) => left.checked_add(*right),
            ("-", Integer(left), Integer(right)) => left.checked_sub(*right),
            ("*", Integer(left), Integer(right)) => left.checked_mul(*right),
            ("//" | "mod", Integer(_), Integer(0)) => {
                return error("evaluation_error", [atom("zero_divisor")]);
            }
            ("//", Integer(left), Integer(right)) => left.checked_div(*right),
            ("mod", Integer(left), Integer(right)) => {
                (left % right).checked_add(*right).map(|sum| sum % right)
            }
            ("//" | "mod", culprit @ Float(_), _) | ("//" | "mod", _, culprit) => {
                return type_error("integer", culprit);
            }
            _ => {
                let left = float(&left)?;
                let right = float(&right)?;
                let value = match name {
                    "+" => left + right,
                    "-" => left - right,
                    _ => left * right,
                };
                // Beyond these bounds Rust and Prolog spell floats differently.
                give_up_if(value != 0.0 && !(0.001..1e14).contains(&value.abs()))?;
                return Ok(Float(value));
            }
        };
        exact.filter(|&value| value != i128::MIN).map(Integer).ok_or(Stop::GiveUp)
    }
}
