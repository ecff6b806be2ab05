const KIB = 1024;
const MIB = 1024 * KIB;

/** Every stated limit on input. The manual lists them, from docs/configuration.md on. */
export const LIMITS = {
  requestBodyBytes: 1 * MIB,
  webhookBytes: 25 * MIB,
  issueIdChars: 100,
  titleChars: 500,
  /** A task up to this length is its run's title. For a longer one, a model writes a title up to this length. */
  runTitleChars: 80,
  descriptionChars: 100_000,
  feedbackChars: 20_000,
  instructionsChars: 64_000,
  /** The skills of the data directory, and again those of a repository. */
  skills: 100,
  skillChars: 64_000,
  skillDescriptionChars: 1_024,
  /** The folder of one skill of the data directory. */
  skillFiles: 1_000,
  skillBytes: 8 * MIB,
  commandChars: 4_000,
  pathChars: 4_096,
  batchWorkflows: 1_000,
  /** How long an API token can last, and how long that of `amelia login` does. */
  tokenDays: 90,
  loginDays: 7,

  planTasks: 50,
  /** The tasks of one workflow that are worked on side by side. */
  tasksAtOnce: 4,
  planSources: 50,
  planChars: 100_000,
  planFileBytes: 512 * KIB,
  /** Plans that the validator may send back before the workflow fails. */
  invalidPlans: 3,
  reviewComments: 100,
  reviewTextChars: 10_000,
  /** The diff of the uncommitted changes that one review takes. */
  reviewDiffBytes: 16 * MIB,

  /** What the agents of one workflow may ask, together. */
  questions: 5,
  questionChars: 4_000,
  /** What the Brainstormer may ask in one conversation. */
  brainstormQuestions: 40,
  /** How often one job's agent may consult the Oracle. */
  consultations: 10,
  /** A question to the Oracle, or a topic for the Brainstormer. */
  requestChars: 20_000,
  filePatterns: 200,
  /** An answer of the Oracle, or a design document. */
  answerChars: 60_000,
  /** What people may send to the agents of one workflow, together. */
  messages: 100,
  chatMessages: 1_000,
  messageChars: 4_000,
  /** Of the protected paths that a change touches, how many are named. */
  protectedPathsNamed: 100,
  followUpPoints: 50,
  verdictChars: 2_000,
  /** How often a follow-up round moves onto commits that people pushed meanwhile, before it fails. */
  catchUps: 3,

  /** Of one tool's or check's output, what the model is shown and what the record keeps. */
  toolOutputShownChars: 30_000,
  toolOutputRecordedBytes: 4 * MIB,

  /** The sub-agents of one job: in all, at work at once, and how many levels below the main agent. */
  agents: 200,
  agentsAtOnce: 24,
  agentDepth: 4,
  /** A message between agents, or a sub-agent's report. And how many messages may wait for one agent. */
  agentMessageChars: 10_000,
  unreadMessages: 100,

  /** In each part of a report: how many findings, how long each, and how many steps each cites. */
  findings: 30,
  findingChars: 2_000,
  citedSteps: 20,
  proposedLessons: 5,
  lessonTitleChars: 120,
  lessonChars: 1_000,
  /** How many of a repository's lessons a job's prompt may hold. The library has them all. */
  recalledLessons: 20,

  knowledgeQueryChars: 1_000,
  knowledgeHits: 20,
  /** The most that pgvector can index. */
  embeddingDimensions: 4_000,

  runModels: 50,
  mcpServers: 20,
  /** Of all of a job's MCP servers together. */
  mcpTools: 120,
  /** The most that every provider takes in a request: those of MCP servers, and the role's own. */
  offeredTools: 128,
  /** One message to an MCP server, or from one. */
  mcpMessageBytes: 4 * MIB,
  /** Of a bridge's answer to one call. */
  bridgeLineBytes: 4 * MIB,
  bridgeLines: 200_000,

  /** One line of an agent program's output. Of those that cannot be read, how many a step quotes, and at what length. */
  cliLineBytes: 32 * MIB,
  cliSkippedLines: 5,
  cliSkippedLineChars: 300,

  /** One file of the knowledge library: a PDF, or Markdown or text. */
  documentBytes: 32 * MIB,
  textDocumentBytes: 2 * MIB,
  documentPages: 5_000,
  documentChars: 10_000_000,
  /** What reading one such file may take. */
  documentReadSeconds: 120,
  documentReadMemoryBytes: 768 * MIB,

  /** One file that an agent keeps for people, and how many and how much one run may keep. */
  artifactBytes: 16 * MIB,
  artifacts: 100,
  runArtifactBytes: 256 * MIB,
  artifactNameChars: 80,
  artifactDescriptionChars: 500,

  /** A folder that a run works in, less what git ignores. */
  folderFiles: 200_000,
  folderBytes: 2_048 * MIB,

  /** A prepared checkout, compressed: one of its parts, the whole, and those of all runs together. */
  preparedPartBytes: 2 * MIB,
  preparedBytes: 512 * MIB,
  allPreparedBytes: 10_240 * MIB,
  preparedUnusedHours: 24,
  preparedNoteChars: 500,

  journalAppendBytes: 32 * MIB,
  journalGaps: 20_000,
  checkpointBytes: 64 * MIB,
  /** All that one job may store. Its records are journal entries, their events, checkpoints and ledger rows. */
  jobBytes: 2_048 * MIB,
  jobRows: 1_000,
  jobRowsPerStep: 100,
  /** Refusals of the closed network past this many in one job are counted, and are no events. */
  refusalEvents: 200,
  /** Retries of model calls past this many in one job are no events. */
  retryEvents: 50,
  retryProblemChars: 600,
  modelRequestBytes: 32 * MIB,
  diffBytes: 32 * MIB,
  /** A file whose part of a diff is larger is listed without its lines. */
  diffFileBytes: 8 * MIB,
  searchChars: 200,
  trajectoryFileBytes: 500 * MIB,
  socketMessageBytes: 4 * KIB,
  subscriptions: 1_000,
  /** The longest period of one report on costs. */
  usageDays: 3_660,
} as const;
