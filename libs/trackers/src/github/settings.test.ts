import { readEnvironment } from '@amelia/contracts';
import { expect, it } from 'vitest';
import { gitHubSettings } from './settings.ts';

it.each([
  [{}, 'https://api.github.com'],
  [{ AMELIA_GITHUB_URL: 'https://acme.ghe.com/' }, 'https://api.acme.ghe.com'],
  [{ AMELIA_GITHUB_URL: 'https://github.example.com' }, 'https://github.example.com/api/v3'],
  [{ AMELIA_GITHUB_API_URL: 'https://relay.example.com/github/' }, 'https://relay.example.com/github'],
])('looks for the API of %j at %s', (variables, apiUrl) => {
  expect(gitHubSettings(readEnvironment({ GITHUB_TOKEN: 'token', ...variables })).apiUrl).toBe(apiUrl);
});
