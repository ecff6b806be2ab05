import Alert, { type AlertColor } from '@mui/material/Alert';
import Box from '@mui/material/Box';
import Typography from '@mui/material/Typography';
import { type ReactElement, type ReactNode, useId } from 'react';

interface Props {
  tone: AlertColor;
  title: string;
  actions?: ReactNode;
  children?: ReactNode;
}

/** Where a workflow stands, with the ways on. */
export function Callout({ tone, title, actions, children }: Props): ReactElement {
  const id = useId();
  return (
    <Alert
      role="region"
      aria-labelledby={id}
      severity={tone}
      slotProps={{
        message: { sx: { display: 'flex', flex: 1, flexWrap: 'wrap', alignItems: 'center', gap: 1.5 } },
      }}
      sx={{ borderRadius: 1.5 }}
    >
      <Box sx={{ flex: '1 1 320px', minWidth: 0, alignSelf: 'start', overflowWrap: 'anywhere' }}>
        <Typography variant="h3" component="h2" id={id} sx={{ mb: 0.25 }}>
          {title}
        </Typography>
        {children}
      </Box>
      {actions && <Box sx={{ display: 'flex', flexWrap: 'wrap', gap: 1 }}>{actions}</Box>}
    </Alert>
  );
}
