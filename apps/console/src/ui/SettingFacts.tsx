import Box from '@mui/material/Box';
import type { ReactElement, ReactNode } from 'react';
import { Facts } from './Facts.tsx';
import { capitalised } from './format.ts';

/** Any settings as text, so that one which a later version adds is shown too. What is not set is left out. */
export function SettingFacts({ settings }: { settings: object }): ReactElement {
  const facts = Object.entries(settings).map(([name, value]) => [labelOf(name), shown(value)] as const);
  return <Facts facts={Object.fromEntries(facts)} />;
}

function labelOf(name: string): string {
  const words = name.replaceAll('_', ' ').replace(/\b(url|api|mcp|usd|id)\b/g, (word) => word.toUpperCase());
  return capitalised(words);
}

function shown(value: unknown): ReactNode {
  const text = linesOf(value).join('\n');
  return text && <Box sx={{ whiteSpace: 'pre-wrap', overflowWrap: 'anywhere' }}>{text}</Box>;
}

function linesOf(value: unknown): string[] {
  if (value == null) return [];
  if (typeof value === 'boolean') return [value ? 'yes' : 'no'];
  if (typeof value === 'string' || typeof value === 'number') return [String(value)];
  if (Array.isArray(value)) return value.map((entry) => linesOf(entry).join(', '));
  return Object.entries(value).flatMap(([name, entry]) => {
    const lines = linesOf(entry);
    return lines.length > 0 ? `${name}: ${lines.join(', ')}` : [];
  });
}
