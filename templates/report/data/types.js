// What the helper embeds. Unless it is called packed, a type mirrors its schema in docs/schemas.

/**
 * @typedef {{id: string, target: string, configuration: string, compiler: string, flags: string,
 *   commit: string | null, uncommitted_changes: boolean, warnings: string[]}} Build
 * @typedef {{runner: string, name: string, system: string, architecture: string, cpu: string, cores: unknown[],
 *   temperature_celsius: number | null, throttled: boolean, emulated: boolean, warnings: string[]}} Machine
 * @typedef {{name: string, seconds: number}} Stage
 * @typedef {{name: string, title: string, unit: "ns" | "bytes" | "number", better: "lower" | "higher",
 *   value: number, ci_low: number | null, ci_high: number | null, coverage: number, headline: boolean}} Metric
 * @typedef {{runs: number, median_ns: number, ci_low_ns: number | null, ci_high_ns: number | null,
 *   ci_confidence: number, stable: boolean, unstable_reason: string | null, mean_ns: number,
 *   stddev_ns: number | null, relative_standard_error: number | null, min_ns: number, max_ns: number,
 *   p90_ns: number, p95_ns: number, p99_ns: number, drift: number | null, drifting: boolean}} Summary
 * @typedef {{samples_ns: number[], warmups_ns: number[], outliers: number[], summary: Summary, metrics: Metric[],
 *   build: Build}} Side
 * @typedef {"slower" | "faster" | "same" | "inconclusive"} Verdict
 * @typedef {{ratio: number, ci_low: number | null, ci_high: number | null, confidence: number,
 *   verdict: Verdict}} Ratio
 * @typedef {Omit<Ratio, "ratio"> & {metric: string, ratio: number | null}} MetricRatio null from a baseline of zero
 * @typedef {Ratio & {label: string, metrics: MetricRatio[], baseline: Side}} Comparison
 * @typedef {{status: "none" | "passed" | "failed", max_regression_percent: number, max_median_ns: number | null,
 *   max_allocations?: number | null,
 *   missing_baseline: string | null, failed_metrics: string[], undecided: boolean, findings: string[]}} Gate
 * @typedef {Side & {name: string, time: string, narrowed: boolean, per_iteration: boolean,
 *   benchmark: string | null, invocation: {id: string, arguments: string[], load?: string[]},
 *   plan: {precision_percent: number}, stopped_by: string, comparison: Comparison | null, gate: Gate,
 *   machine: Machine, stages: Stage[], warnings: string[]}} Bench
 * @typedef {{time: string, commit: string | null, uncommitted_changes: boolean, invocation_id: string,
 *   compiler: string, configuration: string, machine: string, cpu: string, runner: string, runs: number,
 *   median_ns: number, ci_low_ns: number | null, ci_high_ns: number | null, stable: boolean,
 *   max_rss_bytes: number | null, metrics?: Metric[], comparison: (Ratio & {label: string}) | null, gate: Gate["status"]}} HistoryEntry
 */

/**
 * @typedef {{own: number | null, total: number | null, wait_ns: number | null, calls: number | null,
 *   heap?: HeapCost | null}} Cost
 * @typedef {{name: string, file: string, line: number, before: Cost | null, after: Cost | null,
 *   code_changed?: boolean}} Change
 * @typedef {{before: {label: string}, after: {label: string, total: number}, event: string,
 *   event_is_time: boolean, outside_main?: boolean, before_scale: number,
 *   time: Change[], waits: Change[], calls: Change[], heap?: Change[]}} Diff
 */

/**
 * @typedef {[begin: number, end: number, depth: number, name: number, count: number]} Span
 * @typedef {{thread: number, states: Span[], calls: Span[], zones: Span[], marks: Span[]}} ThreadPicture
 * @typedef {[begin: number, end: number, longest: number, count: number]} FrameInterval
 * @typedef {[time: number, min: number, max: number, last: number]} CounterPoint
 * @typedef {{resolution_ns: number, names: string[], definitions?: {file: string, line: number}[],
 *   omitted_threads: number, threads: ThreadPicture[],
 *   frames: {frame: number, intervals: FrameInterval[]}[],
 *   counters: {counter: number, points: CounterPoint[]}[]}} Picture
 * @typedef {{mode: string, partial: boolean, duration_ns: number, events: number, lost_events: number,
 *   hook_cost_ns: number | null, files: string[], picture: Picture, ranks?: {error_ns: number | null}[],
 *   left_out: {function_count: number, calls: number, functions: {name: string, calls: number}[]},
 *   alignment: {anchors: number, largest_error_ns: number, samples: number} | null}} Timeline
 * @typedef {{name: string, calls: number, inclusive_ns: number | null, exclusive_ns: number | null,
 *   min_ns: number | null, median_ns: number | null, p99_ns: number | null, max_ns: number | null,
 *   errors: number, samples: number | null}} Zone
 * @typedef {{kind: string, intervals: number, p50_ns: number | null, p95_ns: number | null, p99_ns: number | null,
 *   max_ns: number | null}} FrameKind
 * @typedef {{name: string, pid: number, updates: number, min: number | null, max: number | null,
 *   last: number | null, never_decreasing: boolean, decreases: number, rank?: number | null}} Counter
 * @typedef {{pid: number, tid: number, name: string, begin_ns: number, end_ns: number, events: number,
 *   running_ns: number | null, runnable_ns: number | null, blocked_ns: number | null,
 *   rank?: number | null}} Thread
 * @typedef {{timeline: Timeline, zones: Zone[], frames: FrameKind[], counters: Counter[], threads: Thread[]}} Trace
 */

/**
 * @typedef {{executions: number, l1_misses: number, ll_misses: number, mispredictions: number}} Simulated
 * @typedef {{function: string, samples: number | null, total: number | null}} CallSite
 * @typedef {{address: number, mnemonic: string, operands: string, samples: number, share: number, host: number,
 *   context: number, source: number | null, line: number | null, column: number | null,
 *   own_line: number | null, stalled_on: number | null, callees?: CallSite[], simulated?: Simulated, trips?: number,
 *   target?: {address: number, source: number | null, line: number | null}}} Instruction
 * @typedef {{line: number, text: string | null, samples: number, share: number, callee_samples: number,
 *   remarks?: string[], simulated?: Simulated, trips?: number}} SourceLine
 * @typedef {{file: string, state: string, lines: SourceLine[]}} Source
 * @typedef {{function: string, file: string | null, total_samples: number, total: number, profile_share: number,
 *   hosts: {function: string, inlined: boolean, samples: number}[],
 *   contexts: {function: string, parent: number | null}[], instructions: Instruction[], sources: Source[],
 *   warnings: string[], simulation: string | null, in_library: boolean}} Annotation Only the page has `in_library`.
 */

/**
 * @typedef {{allocations: number, allocated_bytes: number, peak_bytes: number, leaked_bytes: number,
 *   short_lived: number, mapped_bytes: number}} HeapCost
 * @typedef {{function: number, file: string | null, line: number | null, heap: HeapCost}} HeapLine
 * @typedef {{step_ns: number, bytes: number[]}} LiveBytes
 * @typedef {HeapCost & {in_regions: boolean, resident_peak_bytes: number | null, over_time: LiveBytes,
 *   mapped_over_time: LiveBytes, lines: HeapLine[],
 *   sizes: {up_to_bytes: number, allocations: number, allocated_bytes: number}[]}} Heap
 */

/**
 * helper/report/page/packed_profile.cpp writes these.
 * @typedef {[calls: number, min: number, median: number, p99: number, max: number]} PackedDurations
 * @typedef {[name: string, fullName: string | null, file: string, line: number, module: string, category: number,
 *   calls: number | null, samples: number, total: number, wait: number, traced: PackedDurations | null,
 *   heap: number[] | null]} PackedFunction
 * @typedef {[caller: number, callee: number, calls: number | null, samples: number, total: number,
 *   heap: number[] | null]} PackedEdge
 * @typedef {[depth: number[], fn: number[], category: number[], calls: (number | null)[], selfSamples: number[],
 *   self: number[], selfWait: number[], selfHeap: (number[] | null)[]]} PackedTree
 */

/**
 * @typedef {{name: string, count: number, errors: number, time_ns: number, function?: number}} SystemCall
 * @typedef {{domain: string | null, guest_address: string | null, self_samples: number, self: number}} GeneratedTotal
 * @typedef {{samples: number, lost_samples: number, truncated_stacks: number, unmeasured_samples: number,
 *   balance_breaches: number, runs: number, partial: boolean, warnings: string[]}} Quality
 * @typedef {{function: number, file: string, line: number, at_stake_ns: number, evidence: string,
 *   advice: string}} Finding
 * @typedef {{min_ns: number, mean_ns: number, max_ns: number, highest_rank: number, by_rank_ns: number[]}} ByRank
 * @typedef {{hosts: string[], computing: ByRank, in_mpi: ByRank, mpi_calls: (ByRank & {name: string})[],
 *   imbalance: (ByRank & {function: number, name: string, excess_ns: number, beyond_noise: boolean})[]}} Ranks
 * @typedef {{name: string, sampler: string | null, event: string | null, event_is_time: boolean,
 *   has_waits: boolean, time?: string | null, per_iteration?: boolean, same_work?: boolean,
 *   total: number | null, median_ns: number | null, quality: Quality,
 *   passes: Record<string, {status: "done" | "failed" | "off", reason: string | null} | undefined>,
 *   invocation_id?: string | null, build?: Build, machine?: Machine, stages?: Stage[],
 *   syscalls: {by_call: SystemCall[], by_function: SystemCall[], startup: SystemCall[]} | null,
 *   generated: {by_domain: GeneratedTotal[], by_guest_address: GeneratedTotal[]},
 *   findings?: Finding[], heap?: Heap | null, timeline?: Timeline | null, ranks?: Ranks | null}} ProfileFacts
 * @typedef {{facts: ProfileFacts, functions: PackedFunction[], edges: PackedEdge[], tree: PackedTree,
 *   folded_tree: PackedTree | null}} PackedProfile
 */

/**
 * The two blocks of the page. `problems` says what failed, is out of date or could not be read.
 * @typedef {{name: string, version: string, bench: Bench | null, history: HistoryEntry[] | null,
 *   timing_outdated: boolean, profile_outdated: boolean, problems: string[]}} TimingBlock
 * @typedef {{profile: PackedProfile | null, baseline: PackedProfile | null, diff: Diff | null,
 *   counterparts: (number | null)[] | null,
 *   annotations: Record<string, Annotation | undefined> | null, problems: string[]}} ProfilingBlock
 */
