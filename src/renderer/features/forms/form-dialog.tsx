import type { ReactNode } from 'react';
import { Button } from '../../ui/button.tsx';
import { Dialog, DialogBody, DialogFooter } from '../../ui/dialog.tsx';
import { FormError } from '../../ui/form.tsx';
import { closeAfter, closeOverlay } from '../overlays/store.ts';
import { type Request, useRequest } from './use-request.tsx';

interface FormProps {
  title: string;
  /** The main button's label, and the one while it works. */
  action: string;
  busyAction?: string;
  canSubmit?: boolean;
  className?: string;
  /** Stands at the start of the footer. */
  aside?: ReactNode;
  children: ReactNode;
}

interface FormFrameProps extends FormProps {
  request: Pick<Request, 'busy' | 'error' | 'consentDialog'>;
  onSubmit(): void;
  onCancel?(): void;
  /** Stands in the title bar, and after the form in the order of Tab. */
  corner?: ReactNode;
}

/** A dialog with fields, for a form that runs its own request. Ctrl+Enter submits it from any of them. */
export function FormFrame(props: FormFrameProps): ReactNode {
  const {
    title,
    action,
    busyAction = action,
    canSubmit = true,
    className = 'w-135',
    onCancel = closeOverlay,
  } = props;
  const { busy, error, consentDialog } = props.request;

  function submit(event: { preventDefault(): void }): void {
    event.preventDefault();
    if (canSubmit) props.onSubmit();
  }

  if (consentDialog) return consentDialog;
  return (
    <Dialog isForWriting title={title} className={className} onClose={closeOverlay}>
      <form
        className="flex min-h-0 flex-col"
        onSubmit={submit}
        onKeyDown={(event) => event.key === 'Enter' && (event.ctrlKey || event.metaKey) && submit(event)}
      >
        <DialogBody>{props.children}</DialogBody>
        <FormError message={error} />
        <DialogFooter>
          <div className="mr-auto min-w-0">{props.aside}</div>
          <Button onClick={onCancel}>Cancel</Button>
          <Button type="submit" variant="primary" disabled={!canSubmit} aria-busy={busy} className="min-w-18">
            {busy ? busyAction : action}
          </Button>
        </DialogFooter>
      </form>
      {props.corner}
    </Dialog>
  );
}

/** A form that closes once `onSubmit` is done, and shows why if that fails. */
export function FormDialog({
  onSubmit,
  ...props
}: FormProps & { onSubmit(skipScripts: boolean): Promise<unknown> }): ReactNode {
  const request = useRequest();
  const submit = (): void => void request.run((skipScripts) => closeAfter(() => onSubmit(skipScripts)));
  return <FormFrame {...props} request={request} onSubmit={submit} />;
}
