import { type RegisteredRepository, repositoryKey, TRACKER_FACTS } from '@amelia/contracts';
import { Repositories, type Settled } from '@amelia/store';
import { type IssueHome, Setbacks, Trackers } from '@amelia/trackers';
import { Injectable } from '@nestjs/common';
import { acted, ignored, isRefusal } from './outcomes.ts';

/** Finds the registered repository that an issue is for. On GitHub its id counts, since its name can change. */
@Injectable()
export class Homes {
  constructor(
    private readonly repositories: Repositories,
    private readonly trackers: Trackers,
  ) {}

  async of(home: IssueHome): Promise<RegisteredRepository | null> {
    if (home.tracker !== 'github') return this.repositories.byProject(home.tracker, home.project);
    const known = await this.repositories.byGithubId(home.id);
    if (known) return known;
    await this.repositories.identified(home.url, home.id);
    return this.repositories.byGithubId(home.id);
  }

  /** The same for an issue that was just read, whose address is therefore the repository's present one. */
  async current(home: IssueHome): Promise<RegisteredRepository | null> {
    const repository = await this.of(home);
    if (!repository || home.tracker !== 'github' || repositoryKey(repository.url) === repositoryKey(home.url))
      return repository;
    return this.repositories.renamed(home.id, home.url);
  }

  async renamed(githubId: number, url: string): Promise<Settled> {
    if (!(await this.repositories.byGithubId(githubId))) await this.identifyAll();
    const repository = await this.repositories.renamed(githubId, url);
    return repository
      ? acted(`The repository "${repository.name}" is now at ${url}.`)
      : ignored(`${url} is not a registered repository.`);
  }

  /** Asks GitHub for the ids that no issue has told yet. It knows a repository by its former names too. */
  async identifyAll(): Promise<void> {
    const setbacks = new Setbacks();
    for (const { url, github_id } of await this.repositories.list()) {
      if (github_id !== null) continue;
      const id = await this.trackers.github?.repositoryId(url).catch((error: unknown) => {
        if (!isRefusal(error)) setbacks.note(error);
      });
      if (id) await this.repositories.identified(url, id);
    }
    setbacks.throwFirst();
  }
}

export function unregistered(home: IssueHome): Settled {
  return ignored(
    home.tracker === 'github'
      ? `${home.url} is not a registered repository.`
      : `No registered repository has the ${TRACKER_FACTS[home.tracker].name} project ${home.project}.`,
  );
}
