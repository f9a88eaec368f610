import pytest

from tests.builders import yaml_list


@pytest.fixture
def diagnose(read):
    """Diagnose API objects, pasted text or a mapping of files, and check that every citation is of its line."""

    def run(*given):
        files = (
            {"objects.yaml": yaml_list(*objects)}
            if (objects := [item for item in given if "kind" in item and isinstance(item, dict)])
            else {}
        )
        for item in given:
            files |= {"paste.txt": item} if isinstance(item, str) else {} if "kind" in item else item
        diagnosis = read(files).diagnosis
        for cause in diagnosis.causes:
            assert len(cause.summary) <= 300
            assert cause.actions
            for cited in cause.citations:
                assert cited.text.strip()
                assert cited.text in files[cited.file].split("\n")[cited.line - 1]
        return diagnosis

    return run
