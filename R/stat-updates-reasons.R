# Why an update may be beyond the exact identities, in the user's words.
reasons <- list(
  compiled = paste(
    "It draws in compiled code, or in code that cannot be recorded, so its",
    "density is not known."
  ),
  looping = paste(
    "Which draws it makes depends on their values, as in slice, NUTS and",
    "rejection samplers, so no exact identity applies."
  ),
  shape = "The log density reads entries whose size or type changes.",
  flat = "The log density does not depend on the state.",
  no_draw = "It changes, but no draw that could be recorded changes it.",
  unreached = "No state or proposal that was tried showed what it does.",
  confined = paste(
    "It has fewer draws than results, so some of those are mere functions of",
    "the others, which they are not in `init`. Is a draw missing?"
  ),
  time = "Time ran out.",
  effort = "No identity settled it within the limit on replays.",
  stops = "The sweep stops when this draw is changed.",
  rough = "Its result is not a smooth function of what it draws.",
  keeps = "It discards most of its draws, and keeps the old value.",
  level = paste(
    "Many of its draws give one result, or keep the old value, and no wall of",
    "the target explains that."
  ),
  folded = "Different draws can give the same result, so its law is not known.",
  surplus = paste(
    "It combines more draws than it has results, other than as linear normals",
    "or ratios of gammas."
  ),
  thresholds = paste(
    "It makes several choices from uniforms that depend on each other, whose",
    "chances cannot be found."
  ),
  rare_branch = paste(
    "It all but never takes one of its choices, where the target seems to",
    "have mass."
  ),
  tied = paste(
    "Its results are tied to each other, and it is not evident in which of",
    "them the target is a density."
  ),
  large = "It is too large to take apart.",
  underflow = "Its draws or their density underflow or overflow.",
  arithmetic = "The check's own arithmetic fails on what this sweep gives:",
  rounding = paste(
    "Rounding error is too large here to tell right from wrong. The model may",
    "be ill-conditioned: centre and scale its data."
  ),
  outside = "The log density is not finite at the state that reaches it.",
  unsteerable = "Other updates cannot be held fixed while this one is changed.",
  unstable = "The variables that it changes are not the same in every run.",
  twice = paste(
    "A variable that it changes is changed twice in a sweep, and the state",
    "between cannot be seen."
  ),
  derived = paste(
    "The log density reads an entry that a later update derives from this one.",
    "Compute that entry inside the log density."
  ),
  undrawn = paste(
    "The state also changes in a way that no draw explains, so it is not known",
    "which values this update sees."
  ),
  latent = paste(
    "It reads a random entry of the state that the log density does not.",
    "Add that variable to the log density."
  ),
  helpers = paste(
    "It uses earlier draws that are not in the state, in a way that cannot be",
    "followed."
  ),
  collapsed = paste(
    "It may integrate out a variable that is drawn later, and that later draw",
    "is not confirmed. Settle the later one first."
  ),
  memory = paste(
    "The sweep gives different results from the same state and draws, so it",
    "keeps something outside its state. Move that into the state."
  ),
  irreversible = paste(
    "It reads its variables' old values and is not in detailed balance, which",
    "a right update need not be."
  ),
  branch = paste(
    "Another draw also decides whether it moves, as in delayed rejection or",
    "acceptance, so it need not keep the target by itself."
  ),
  shared = paste(
    "It does not keep the target by itself, but another draw that could not be",
    "checked changes the same variable, and the two may be one move."
  ),
  stuck = "None of its proposals could be accepted.",
  passing = "Its proposals are too unlikely to be accepted to be measured.",
  way_back = "No draw was found that proposes the way back.",
  no_return = "It accepts a move from which no way back could be found.",
  ways_back = paste(
    "The way back that was found is not in balance, but there may be others."
  ),
  long_path = paste(
    "The ways back that were found are not in balance, but a long path may",
    "have others."
  )
)

# These concern one proposal, and another may do better.
passing_reasons <- unlist(reasons[c(
  "passing", "long_path", "way_back", "unsteerable", "rough", "underflow",
  "rounding", "keeps"
)])
