import re
from typing import Any

from django import forms
from django.core.files import File
from django.core.files.base import ContentFile
from django.utils import timezone

from ingest.uploading import clean_cluster_name

_EXTENSIONS = re.compile(r"(?:\.(?:tar|gz|tgz|xz|zip|bz2|zst|log|txt|json|ya?ml))+$", re.IGNORECASE)


class _SeveralFilesInput(forms.FileInput):
    allow_multiple_selected = True


class _SeveralFilesField(forms.Field):
    widget = _SeveralFilesInput


class UploadForm(forms.Form):
    cluster = forms.CharField(required=False)
    file = _SeveralFilesField(required=False)
    pasted = forms.CharField(required=False, strip=False)

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        files: list[File[Any]] = list(data.get("file") or [])
        name = _EXTENSIONS.sub("", files[0].name or "")[:200] if files else ""
        if data.get("pasted", "").strip():
            files.append(ContentFile(data["pasted"].encode(), name="pasted.log"))
        if not files:
            raise forms.ValidationError("Choose at least one file, or paste a log.")
        name = data.get("cluster") or name or f"Pasted {timezone.now():%Y-%m-%d %H:%M:%S}"
        return {"cluster": clean_cluster_name(name), "files": files}
