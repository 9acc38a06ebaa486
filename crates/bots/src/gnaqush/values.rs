//! What a bot thinks that things are worth.

/// How good a position is for a seat, or how much a seat has left to do.
pub(super) type Score = i32;

/// The cost of one step towards the goal. Every other cost is measured against it.
pub(super) const STEP: Score = 16;
/// The whole of a share.
pub(super) const FULL: Score = 64;

/// The terms of the estimate. Shares are out of [`FULL`].
pub(super) struct Values {
    /// The cost of each file and each rank to the goal, which keeps pieces on the direct line.
    pub(super) drift: Score,
    /// By pips: the share of a journey's cost that counts.
    pub(super) haste: [Score; 3],
    /// By pips: what the next ascension gains.
    pub(super) ascent: [Score; 3],
    /// The share by which the piece with most to do counts again.
    pub(super) straggler: Score,
    /// The cost of a piece that is capped, and so cannot jump, and of one that is locked.
    pub(super) capped: Score,
    pub(super) locked: Score,
    /// The share that counts of the time for which a lock could be held.
    pub(super) sentence: Score,
    /// The share that counts of what the rivals have left to do.
    pub(super) rivalry: Score,
}

/// Run for the goal, and mind nobody else.
const RACER: Values = Values {
    drift: 2,
    haste: [FULL; 3],
    ascent: [3 * STEP, 2 * STEP, STEP],
    straggler: 0,
    capped: 0,
    locked: 0,
    sentence: 0,
    rivalry: 0,
};

/// Grow the small pieces first, since they are easily locked, and keep the large ones on the board
/// to lock others. The numbers come from self-play.
const JAILER: Values = Values {
    drift: 10,
    haste: [96, FULL, 70],
    ascent: [45, 18, -40],
    straggler: 77,
    capped: 4,
    locked: 135,
    sentence: 11,
    rivalry: 100,
};

impl Values {
    /// A racer's values at a `guile` of 0, a jailer's at [`FULL`], and a blend in between.
    pub(super) fn with_guile(guile: Score) -> Self {
        let blend = |term: &dyn Fn(&Self) -> Score| {
            term(&RACER) + (term(&JAILER) - term(&RACER)) * guile / FULL
        };
        Self {
            drift: blend(&|values| values.drift),
            haste: std::array::from_fn(|size| blend(&|values| values.haste[size])),
            ascent: std::array::from_fn(|size| blend(&|values| values.ascent[size])),
            straggler: blend(&|values| values.straggler),
            capped: blend(&|values| values.capped),
            locked: blend(&|values| values.locked),
            sentence: blend(&|values| values.sentence),
            rivalry: blend(&|values| values.rivalry),
        }
    }
}
