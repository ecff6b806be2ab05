const dollars = (digits: Intl.NumberFormatOptions): Intl.NumberFormat =>
  new Intl.NumberFormat('en-US', { style: 'currency', currency: 'USD', ...digits });

const CENTS = dollars({});
const SMALL_CHANGE = dollars({ maximumFractionDigits: 4 });
const COMPACT = new Intl.NumberFormat('en-US', { notation: 'compact', maximumFractionDigits: 1 });
const RELATIVE = new Intl.RelativeTimeFormat('en', { numeric: 'always' });

/** What cost anything is never shown as free. */
export function formatUsd(usd: number | string): string {
  const amount = Number(usd);
  if (amount > 0 && amount < 0.0001) return '<$0.0001';
  return (amount < 0.1 ? SMALL_CHANGE : CENTS).format(amount);
}

/** 12.3K */
export function formatCount(count: number): string {
  return COMPACT.format(count);
}

/** 1 task, 2 tasks */
export function counted(count: number, noun: string): string {
  return `${count.toLocaleString('en-US')} ${noun}${count === 1 ? '' : 's'}`;
}

/** In the viewer's own language and time zone. */
export function formatMoment(moment: string): string {
  return new Date(moment).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' });
}

const MINUTES_IN = { year: 525_600, month: 43_200, day: 1_440, hour: 60, minute: 1 } as const;

export function formatAge(moment: string, now: number): string {
  const minutes = (Date.parse(moment) - now) / 60_000;
  const unit = Object.entries(MINUTES_IN).find(([, length]) => Math.abs(minutes) >= length);
  if (!unit) return 'just now';
  return RELATIVE.format(Math.trunc(minutes / unit[1]), unit[0] as keyof typeof MINUTES_IN);
}

/** 45 s, 3 min 5 s, 2 h 10 min */
export function formatDuration(ms: number): string {
  const seconds = Math.max(0, Math.round(ms / 1_000));
  if (seconds < 60) return `${seconds} s`;
  const minutes = Math.floor(seconds / 60);
  return minutes < 60
    ? `${minutes} min ${seconds % 60} s`
    : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

/** 512 bytes, 1.5 KiB, 16 MiB */
export function formatBytes(bytes: number): string {
  if (bytes < 1_024) return counted(bytes, 'byte');
  const [size, unit] = bytes < 1_024 ** 2 ? [bytes / 1_024, 'KiB'] : [bytes / 1_024 ** 2, 'MiB'];
  return `${Number(size.toFixed(1))} ${unit}`;
}

export function capitalised(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** `task_reviewer` is a "Task reviewer". */
export function roleName(role: string): string {
  return capitalised(role.replaceAll('_', ' '));
}
